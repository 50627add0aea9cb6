/* NVIDIA's entry points, defined against NVIDIA's own headers. The device is "sm_00", which no real
 * one is, so the cache never confuses their kernels. */
#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#include "standin.h"

#undef cuEventElapsedTime

static int current = -1;

static int device_count(void)
{
    return (int)standin_setting("STANDIN_DEVICES", 4);
}

/* Success, for a call that needs a context. */
static CUresult done(void)
{
    return current < 0 ? CUDA_ERROR_INVALID_CONTEXT : CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult error, const char **text)
{
    *text = error == CUDA_ERROR_NO_DEVICE ? "the stand-in has no device" : "the stand-in refuses";
    return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags)
{
    standin_warp_size = 32;
    return flags ? CUDA_ERROR_INVALID_VALUE : device_count() ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE;
}

CUresult cuDeviceGetCount(int *count)
{
    *count = device_count();
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int index)
{
    *device = index;
    return index >= 0 && index < device_count() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    snprintf(name, (size_t)size, "stand-in %d on the CPU", device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char *address, int size, CUdevice device)
{
    snprintf(address, (size_t)size, "0000:%02x:00.0", device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    (void)device;
    *value = attribute == CU_DEVICE_ATTRIBUTE_WARP_SIZE ? standin_warp_size : 0;
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    (void)device;
    *bytes = memory_total();
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    static int retained;
    retained = device;
    *context = (CUcontext)&retained;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    current = *(int *)context;
    return done();
}

CUresult cuMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    *free_bytes = memory_free();
    *total_bytes = memory_total();
    return done();
}

CUresult cuMemAlloc(CUdeviceptr *data, size_t bytes)
{
    *data = (CUdeviceptr)memory_allocate(bytes);
    return *data ? done() : CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuMemFree(CUdeviceptr data)
{
    memory_release((void *)data);
    return done();
}

CUresult cuMemHostAlloc(void **data, size_t bytes, unsigned flags)
{
    *data = malloc(bytes);
    return flags ? CUDA_ERROR_INVALID_VALUE : done();
}

CUresult cuMemFreeHost(void *data)
{
    free(data);
    return done();
}

CUresult cuMemsetD8Async(CUdeviceptr data, unsigned char value, size_t bytes, CUstream stream)
{
    stream_fill((Stream *)stream, (void *)data, value, bytes);
    return done();
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    stream_upload((Stream *)stream, (void *)to, from, bytes);
    return done();
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    stream_download((Stream *)stream, to, (void *)from, bytes);
    return done();
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    *stream = (CUstream)stream_create();
    return flags == CU_STREAM_NON_BLOCKING ? done() : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    stream_wait((Stream *)stream, (Event *)event);
    return flags ? CUDA_ERROR_INVALID_VALUE : done();
}

CUresult cuStreamSynchronize(CUstream stream)
{
    stream_synchronize((Stream *)stream);
    return done();
}

CUresult cuStreamDestroy(CUstream stream)
{
    stream_destroy((Stream *)stream);
    return done();
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    *event = (CUevent)event_create(!(flags & CU_EVENT_DISABLE_TIMING));
    return done();
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    stream_record((Stream *)stream, (Event *)event);
    return done();
}

CUresult cuEventSynchronize(CUevent event)
{
    event_synchronize((Event *)event);
    return done();
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    *milliseconds = event_milliseconds((Event *)start, (Event *)end);
    return done();
}

CUresult cuEventDestroy(CUevent event)
{
    event_destroy((Event *)event);
    return done();
}

CUresult cuModuleLoadData(CUmodule *module, const void *object)
{
    *module = module_load(object);
    return *module ? done() : CUDA_ERROR_INVALID_IMAGE;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    *function = (CUfunction)module_kernel(module, name);
    return *function ? done() : CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetGlobal(CUdeviceptr *data, size_t *bytes, CUmodule module, const char *name)
{
    *data = (CUdeviceptr)module_global(module, name, bytes);
    return *data ? done() : CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleUnload(CUmodule module)
{
    return module ? done() : CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra)
{
    const StandinIndex grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
    const bool queued =
        !shared_bytes && !extra &&
        stream_launch((Stream *)stream, (StandinKernel *)function, grid, block, parameters);
    return queued ? done() : CUDA_ERROR_INVALID_VALUE;
}

const char *nvrtcGetErrorString(nvrtcResult result)
{
    return result ? "the stand-in's compiler failed" : "success";
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *text, const char *name, int count,
                               const char *const *texts, const char *const *names)
{
    (void)name;
    *program = (nvrtcProgram)program_create(text, count, texts, names);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options)
{
    return program_compile((Program *)program, "__CUDACC__", count, options)
               ? NVRTC_SUCCESS
               : NVRTC_ERROR_COMPILATION;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *bytes)
{
    *bytes = program_log((Program *)program, NULL);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *text)
{
    program_log((Program *)program, text);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *bytes)
{
    *bytes = program_object((Program *)program, NULL);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *object)
{
    program_object((Program *)program, object);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    program_destroy((Program *)*program);
    return NVRTC_SUCCESS;
}
