/* The driver table for NVIDIA's driver API and NVRTC. */
#include "backend/gpu_driver.h"

#ifdef MINIFR_CUDA

#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <string.h>

#include "base/macros.h"

/* NVTX has no library to open: its header finds the profiler that started the program. */
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name) (void)(name)
#define nvtxRangePop()
#endif

_Static_assert((int)CUDA_ERROR_OUT_OF_MEMORY == GPU_OUT_OF_MEMORY &&
                   (int)CU_STREAM_NON_BLOCKING == GPU_STREAM_NON_BLOCKING &&
                   (int)CU_EVENT_DISABLE_TIMING == GPU_EVENT_UNTIMED &&
                   sizeof(CUdeviceptr) == sizeof(void *),
               "gpu_driver.h does not describe this CUDA");

static struct {
    __typeof__(cuGetErrorString) *explain;
    __typeof__(cuDeviceGet) *device;
    __typeof__(cuDeviceGetName) *name;
    __typeof__(cuDeviceGetAttribute) *attribute;
    __typeof__(cuDeviceGetPCIBusId) *address;
    __typeof__(cuDeviceTotalMem) *bytes;
    __typeof__(cuDevicePrimaryCtxRetain) *retain_context;
    __typeof__(cuCtxSetCurrent) *use_context;
} cuda;

static bool open_driver(GpuCalls *calls, Error *error)
{
    const GpuSymbol symbols[] = {
        GPU_SYMBOL(cuda.explain, cuGetErrorString),
        GPU_SYMBOL(cuda.device, cuDeviceGet),
        GPU_SYMBOL(cuda.name, cuDeviceGetName),
        GPU_SYMBOL(cuda.attribute, cuDeviceGetAttribute),
        GPU_SYMBOL(cuda.address, cuDeviceGetPCIBusId),
        GPU_SYMBOL(cuda.bytes, cuDeviceTotalMem),
        GPU_SYMBOL(cuda.retain_context, cuDevicePrimaryCtxRetain),
        GPU_SYMBOL(cuda.use_context, cuCtxSetCurrent),
        GPU_SYMBOL(calls->initialize, cuInit),
        GPU_SYMBOL(calls->count_devices, cuDeviceGetCount),
        GPU_SYMBOL(calls->memory_info, cuMemGetInfo),
        GPU_SYMBOL(calls->allocate, cuMemAlloc),
        GPU_SYMBOL(calls->release, cuMemFree),
        GPU_SYMBOL(calls->allocate_pinned, cuMemHostAlloc),
        GPU_SYMBOL(calls->release_pinned, cuMemFreeHost),
        GPU_SYMBOL(calls->fill, cuMemsetD8Async),
        GPU_SYMBOL(calls->upload, cuMemcpyHtoDAsync),
        GPU_SYMBOL(calls->download, cuMemcpyDtoHAsync),
        GPU_SYMBOL(calls->stream_create, cuStreamCreate),
        GPU_SYMBOL(calls->stream_wait, cuStreamWaitEvent),
        GPU_SYMBOL(calls->stream_synchronize, cuStreamSynchronize),
        GPU_SYMBOL(calls->stream_destroy, cuStreamDestroy),
        GPU_SYMBOL(calls->event_create, cuEventCreate),
        GPU_SYMBOL(calls->event_record, cuEventRecord),
        GPU_SYMBOL(calls->event_synchronize, cuEventSynchronize),
        /* CUDA 13's header asks for a second version, which drivers before 12.8 lack. */
        {&calls->event_elapsed, "cuEventElapsedTime"},
        GPU_SYMBOL(calls->event_destroy, cuEventDestroy),
        GPU_SYMBOL(calls->module_load, cuModuleLoadData),
        GPU_SYMBOL(calls->module_function, cuModuleGetFunction),
        GPU_SYMBOL(calls->module_global, cuModuleGetGlobal),
        GPU_SYMBOL(calls->module_unload, cuModuleUnload),
        GPU_SYMBOL(calls->launch, cuLaunchKernel),
    };
    const char *const libraries[] = {"libcuda.so.1", NULL};
    return gpu_open_library(libraries, symbols, LENGTH(symbols), error);
}

static bool open_compiler(GpuCompilerCalls *calls, Error *error)
{
    const GpuSymbol symbols[] = {
        GPU_SYMBOL(calls->create, nvrtcCreateProgram),
        GPU_SYMBOL(calls->compile, nvrtcCompileProgram),
        GPU_SYMBOL(calls->log_size, nvrtcGetProgramLogSize),
        GPU_SYMBOL(calls->log, nvrtcGetProgramLog),
        GPU_SYMBOL(calls->object_size, nvrtcGetCUBINSize),
        GPU_SYMBOL(calls->object, nvrtcGetCUBIN),
        GPU_SYMBOL(calls->destroy, nvrtcDestroyProgram),
        GPU_SYMBOL(calls->explain, nvrtcGetErrorString),
    };
    /* These calls are the same in every version, so the one that a module provides will do. */
    const char *const libraries[] = {"libnvrtc.so",
                                     "libnvrtc.so.13",
                                     "libnvrtc.so.12",
                                     MINIFR_CUDA "/lib64/libnvrtc.so",
                                     "/usr/local/cuda/lib64/libnvrtc.so",
                                     NULL};
    return gpu_open_library(libraries, symbols, LENGTH(symbols), error);
}

static const char *explain(int status)
{
    const char *text = NULL;
    cuda.explain((CUresult)status, &text);
    return text ? text : "unknown error";
}

static int describe_device(int index, GpuDevice *described)
{
    CUdevice device = 0;
    int major = 0, minor = 0;
    CUresult status = cuda.device(&device, index);
    if (!status)
        status = cuda.name(described->name, sizeof described->name, device);
    if (!status)
        status = cuda.address(described->address, sizeof described->address, device);
    if (!status)
        status = cuda.bytes(&described->bytes, device);
    if (!status)
        status = cuda.attribute(&described->warp_size, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device);
    if (!status)
        status = cuda.attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    if (!status)
        status = cuda.attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    snprintf(described->arch, sizeof described->arch, "sm_%d%d", major, minor);
    return (int)status;
}

/* The primary context is the one that a CUDA-aware MPI uses, so it stays until the program ends. */
static int use_device(int index)
{
    CUdevice device = 0;
    CUcontext context = NULL;
    CUresult status = cuda.device(&device, index);
    if (!status)
        status = cuda.retain_context(&context, device);
    return (int)(status ? status : cuda.use_context(context));
}

static int warp_size_of(const char *arch)
{
    return strncmp(arch, "sm_", 3) == 0 ? 32 : 0;
}

static void range_push(const char *name)
{
    nvtxRangePushA(name);
}

static void range_pop(void)
{
    nvtxRangePop();
}

const GpuDriver *cuda_driver(void)
{
    static const GpuDriver driver = {
        .title = "CUDA",
        .visible_devices = "CUDA_VISIBLE_DEVICES",
        .example_arch = "sm_90",
        .arch_option = "--gpu-architecture=",
        .options = "--std=c++17 --fmad=false",
        .mpi_queries = {"MPIX_Query_cuda_support"},
        .version = CUDA_VERSION,
        .shared_bytes = 48 * 1024,
        .open = open_driver,
        .open_compiler = open_compiler,
        .explain = explain,
        .describe_device = describe_device,
        .use_device = use_device,
        .warp_size_of = warp_size_of,
        .range_push = range_push,
        .range_pop = range_pop,
    };
    return &driver;
}

#else

const GpuDriver *cuda_driver(void)
{
    return NULL;
}

#endif
