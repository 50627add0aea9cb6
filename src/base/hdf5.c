#include "base/hdf5.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/macros.h"

enum { DEFLATE_BEST_RATIO = 1032, MAX_GROUP_SIZE = 1 << 16 };

/* Every HDF5 call clears the error stack, so the cause is saved at the moment of failure. */
static char cause[256];

static herr_t save_innermost(unsigned depth, const H5E_error2_t *entry, void *unused)
{
    (void)unused;
    if (depth > 0 || !entry->desc)
        return 0;
    const char *number = strstr(entry->desc, "errno = ");
    snprintf(cause, sizeof cause, "%s",
             number ? strerror((int)strtol(number + strlen("errno = "), NULL, 10)) : entry->desc);
    return 0;
}

static herr_t save_cause(hid_t stack, void *unused)
{
    return H5Ewalk2(stack, H5E_WALK_UPWARD, save_innermost, unused);
}

void hdf5_start(void)
{
    H5dont_atexit();
    H5open();
}

const char *hdf5_cause(void)
{
    return cause;
}

static hid_t access_list(MPI_Comm comm)
{
    H5Eset_auto2(H5E_DEFAULT, save_cause, NULL);
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERS_MINOR == 10 && H5_VERSION_GE(1, 10, 7))
    /* Files are replaced whole, never changed in place, and many cluster file systems lack locks.
     */
    H5Pset_file_locking(access, false, true);
#endif
    if (comm == MPI_COMM_NULL)
        H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
#ifdef H5_HAVE_PARALLEL
    else
        H5Pset_fapl_mpio(access, comm, MPI_INFO_NULL);
#endif
    return access;
}

static bool explain(const char *path, const char *what, Error *error)
{
    if (strstr(cause, "bad version") || strstr(cause, "bad superblock version"))
        return error_input(error,
                           "%s: %s is in a newer format than HDF5 %d.%d.%d reads (%s); build "
                           "miniFR against an HDF5 as new as the file's, or for a mesh give the "
                           ".msh",
                           path, what, H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE, cause);
    if (strstr(cause, "signature not found"))
        return error_input(error, "%s: not an HDF5 file", path);
    if (strstr(cause, "truncated file"))
        return error_input(error, "%s: the file is truncated; copy or write it again", path);
    return error_input(error, "%s: cannot read %s: %s", path, what, cause);
}

static bool open_file(hid_t *file, const char *path, unsigned mode, Error *error)
{
    *file = H5I_INVALID_HID;
    struct stat info;
    if (stat(path, &info) || access(path, R_OK))
        return error_input(error, "%s: cannot read it: %s", path, strerror(errno));
    if (!S_ISREG(info.st_mode))
        return error_input(error, "%s: not a regular file", path);

    hid_t list = access_list(MPI_COMM_NULL);
    if (mode == H5F_ACC_RDWR)
        H5Pset_libver_bounds(list, H5F_LIBVER_V18, H5F_LIBVER_LATEST);
    *file = H5Fopen(path, mode, list);
    H5Pclose(list);
    return *file >= 0 || explain(path, "the file", error);
}

bool hdf5_open(hid_t *file, const char *path, Error *error)
{
    return open_file(file, path, H5F_ACC_RDONLY, error);
}

bool hdf5_open_to_change(hid_t *file, const char *path, Error *error)
{
    return open_file(file, path, H5F_ACC_RDWR, error);
}

bool hdf5_open_together(hid_t *file, const char *path, MPI_Comm comm)
{
    hid_t list = access_list(comm);
    *file = H5Fopen(path, H5F_ACC_RDWR, list);
    H5Pclose(list);
    return *file >= 0;
}

bool hdf5_create(hid_t *file, const char *path, MPI_Comm comm, Error *error)
{
    hid_t list = access_list(comm);
    H5Pset_libver_bounds(list, H5F_LIBVER_V18, H5F_LIBVER_V110);
    *file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, list);
    H5Pclose(list);
    return *file >= 0 || error_failure(error, "%s: cannot create it: %s", path, cause);
}

bool hdf5_close(hid_t file)
{
    return file >= 0 && H5Fclose(file) >= 0;
}

typedef struct {
    char text[1024];
} Path;

static Path path_of(hid_t object)
{
    Path path = {""};
    H5Fget_name(object, path.text, sizeof path.text);
    return path;
}

bool hdf5_read_error(hid_t place, const char *name, Error *error)
{
    return explain(path_of(place).text, name, error);
}

bool hdf5_exists(hid_t place, const char *name)
{
    return H5Lexists(place, name, H5P_DEFAULT) > 0;
}

bool hdf5_list(Arena *arena, hid_t place, const char *group, const char ***names, int *count,
               Error *error)
{
    H5G_info_t info;
    if (H5Gget_info_by_name(place, group, &info, H5P_DEFAULT) < 0)
        return hdf5_read_error(place, group, error);
    if (info.nlinks > MAX_GROUP_SIZE)
        return error_input(error, "%s: %s has too many members", path_of(place).text, group);
    *count = (int)info.nlinks;
    *names = ARENA_NEW(arena, const char *, *count);
    for (int i = 0; i < *count; i++) {
        Path name;
        if (H5Lget_name_by_idx(place, group, H5_INDEX_NAME, H5_ITER_INC, (hsize_t)i, name.text,
                               sizeof name.text, H5P_DEFAULT) < 0)
            return hdf5_read_error(place, group, error);
        (*names)[i] = arena_printf(arena, "%s", name.text);
    }
    return true;
}

/* Closes `space` and `type`. The data may take `ratio` times the size of the file. */
static bool measure(Hdf5Size *size, hid_t space, hid_t type, double ratio, hid_t place,
                    const char *name, Error *error)
{
    *size = (Hdf5Size){.rank = H5Sget_simple_extent_ndims(space)};
    bool known = size->rank >= 0 && size->rank <= HDF5_MAX_RANK &&
                 H5Sget_simple_extent_type(space) != H5S_NULL &&
                 H5Sget_simple_extent_dims(space, size->extent, NULL) >= 0;
    double bytes = (double)MAX(H5Tget_size(type), 1);
    H5Sclose(space);
    H5Tclose(type);
    Path path = path_of(place);
    if (!known)
        return error_input(error, "%s: %s has an unexpected shape", path.text, name);

    size->count = 1;
    for (int i = 0; i < size->rank; i++) {
        bytes *= (double)MAX(size->extent[i], 1);
        size->count *= size->extent[i];
    }
    hid_t file = H5Iget_file_id(place);
    hsize_t file_size = 0;
    H5Fget_filesize(file, &file_size);
    H5Idec_ref(file);
    return bytes <= ratio * (double)file_size ||
           error_input(error, "%s: %s claims %.0f bytes in a file of %llu; the file is damaged",
                       path.text, name, bytes, (unsigned long long)file_size);
}

bool hdf5_open_dataset(hid_t *dataset, Hdf5Size *size, hid_t place, const char *name, Error *error)
{
    *dataset = H5I_INVALID_HID;
    if (!hdf5_exists(place, name))
        return error_input(error, "%s: it has no dataset %s", path_of(place).text, name);
    *dataset = H5Dopen2(place, name, H5P_DEFAULT);
    if (*dataset < 0)
        return hdf5_read_error(place, name, error);

    hid_t creation = H5Dget_create_plist(*dataset);
    double ratio = H5Pget_nfilters(creation) > 0 ? DEFLATE_BEST_RATIO : 1;
    H5Pclose(creation);
    if (measure(size, H5Dget_space(*dataset), H5Dget_type(*dataset), ratio, place, name, error))
        return true;
    H5Dclose(*dataset);
    *dataset = H5I_INVALID_HID;
    return false;
}

static bool read_fixed_strings(Arena *arena, hid_t dataset, hid_t type, char **texts, size_t count)
{
    size_t width = H5Tget_size(type);
    char *packed = arena_allocate(arena, count, width);
    bool ok = H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, packed) >= 0;
    for (size_t i = 0; ok && i < count; i++)
        texts[i] = memcpy(ARENA_NEW(arena, char, width + 1), packed + i * width, width);
    arena_release(arena, packed);
    return ok;
}

static bool read_variable_strings(Arena *arena, hid_t dataset, hid_t type, char **texts,
                                  size_t count)
{
    if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, (void *)texts) < 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        char *text = texts[i];
        texts[i] = arena_printf(arena, "%s", text ? text : "");
        H5free_memory(text);
    }
    return true;
}

bool hdf5_read_strings(Arena *arena, hid_t place, const char *name, char ***texts, size_t *count,
                       Error *error)
{
    hid_t dataset;
    Hdf5Size size = {0};
    if (!hdf5_open_dataset(&dataset, &size, place, name, error))
        return false;
    *count = size.count;
    *texts = ARENA_NEW(arena, char *, *count);
    hid_t type = H5Dget_type(dataset);
    bool ok = H5Tget_class(type) == H5T_STRING ||
              error_input(error, "%s: %s is not text", path_of(place).text, name);
    if (ok) {
        ok = H5Tis_variable_str(type) > 0
                 ? read_variable_strings(arena, dataset, type, *texts, *count)
                 : read_fixed_strings(arena, dataset, type, *texts, *count);
        ok = ok || hdf5_read_error(place, name, error);
    }
    H5Tclose(type);
    H5Dclose(dataset);
    return ok;
}

static bool is_single(size_t count, hid_t place, const char *name, Error *error)
{
    return count == 1 ||
           error_input(error, "%s: %s holds %zu values, not one", path_of(place).text, name, count);
}

bool hdf5_read_string(Arena *arena, hid_t place, const char *name, char **text, Error *error)
{
    char **texts;
    size_t count;
    if (!hdf5_read_strings(arena, place, name, &texts, &count, error) ||
        !is_single(count, place, name, error))
        return false;
    *text = texts[0];
    return true;
}

bool hdf5_read_integer(hid_t place, const char *name, int64_t *value, Error *error)
{
    hid_t dataset;
    Hdf5Size size = {0};
    if (!hdf5_open_dataset(&dataset, &size, place, name, error))
        return false;
    bool ok = is_single(size.count, place, name, error) &&
              (H5Dread(dataset, H5T_NATIVE_INT64, H5S_ALL, H5S_ALL, H5P_DEFAULT, value) >= 0 ||
               hdf5_read_error(place, name, error));
    H5Dclose(dataset);
    return ok;
}

void *hdf5_read_attribute(Arena *arena, hid_t owner, const char *name, hid_t type, Hdf5Size *size,
                          Error *error)
{
    Path owner_name = {""};
    H5Iget_name(owner, owner_name.text, sizeof owner_name.text);
    const char *what = arena_printf(arena, "attribute %s of %s", name, owner_name.text);
    hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT);
    if (attribute < 0) {
        hdf5_read_error(owner, what, error);
        return NULL;
    }
    void *data = NULL;
    if (measure(size, H5Aget_space(attribute), H5Aget_type(attribute), 1, owner, what, error)) {
        data = arena_allocate(arena, size->count, H5Tget_size(type));
        if (H5Aread(attribute, type, data) < 0) {
            hdf5_read_error(owner, what, error);
            data = NULL;
        }
    }
    H5Aclose(attribute);
    return data;
}

static hid_t make_space(int rank, const hsize_t *extent)
{
    return rank ? H5Screate_simple(rank, extent, NULL) : H5Screate(H5S_SCALAR);
}

hid_t hdf5_create_dataset(hid_t place, const char *name, hid_t type, int rank,
                          const hsize_t *extent)
{
    hid_t space = make_space(rank, extent);
    hid_t link = H5Pcreate(H5P_LINK_CREATE), creation = H5Pcreate(H5P_DATASET_CREATE);
    H5Pset_create_intermediate_group(link, 1);
    H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    H5Pset_obj_track_times(creation, false);
    hid_t dataset = H5Dcreate2(place, name, type, space, link, creation, H5P_DEFAULT);
    H5Pclose(creation);
    H5Pclose(link);
    H5Sclose(space);
    return dataset;
}

bool hdf5_write_array(hid_t place, const char *name, hid_t type, int rank, const hsize_t *extent,
                      const void *data)
{
    hid_t dataset = hdf5_create_dataset(place, name, type, rank, extent);
    if (dataset < 0)
        return false;
    bool written = H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data) >= 0;
    return H5Dclose(dataset) >= 0 && written;
}

hid_t hdf5_string_type(size_t size)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, MAX(size, 1));
    H5Tset_strpad(type, H5T_STR_NULLPAD);
    return type;
}

bool hdf5_write_string(hid_t place, const char *name, const char *text)
{
    hid_t type = hdf5_string_type(strlen(text));
    bool written = hdf5_write_array(place, name, type, 0, NULL, text);
    H5Tclose(type);
    return written;
}

bool hdf5_write_integer(hid_t place, const char *name, int64_t value)
{
    return hdf5_write_array(place, name, H5T_NATIVE_INT64, 0, NULL, &value);
}

bool hdf5_write_attribute(hid_t place, const char *owner, const char *name, hid_t type, int rank,
                          const hsize_t *extent, const void *data)
{
    hid_t object = H5Oopen(place, owner, H5P_DEFAULT);
    if (object < 0)
        return false;
    hid_t space = make_space(rank, extent);
    hid_t attribute = H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    bool written = attribute >= 0 && H5Awrite(attribute, type, data) >= 0;
    bool closed = attribute >= 0 && H5Aclose(attribute) >= 0;
    H5Sclose(space);
    return H5Oclose(object) >= 0 && written && closed;
}
