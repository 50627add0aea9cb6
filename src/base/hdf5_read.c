/* Reads groups, datasets and attributes, trusting none of their sizes. */
#include <string.h>

#include "base/hdf5.h"
#include "base/macros.h"

enum { DEFLATE_BEST_RATIO = 1032, MAX_GROUP_SIZE = 1 << 16 };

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
        return error_input(error, "%s: %s has too many members", hdf5_path(place).text, group);
    *count = (int)info.nlinks;
    *names = ARENA_NEW(arena, const char *, *count);
    for (int i = 0; i < *count; i++) {
        Hdf5Name name;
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
    Hdf5Name path = hdf5_path(place);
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
        return error_input(error, "%s: it has no dataset %s", hdf5_path(place).text, name);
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
              error_input(error, "%s: %s is not text", hdf5_path(place).text, name);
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
    return count == 1 || error_input(error, "%s: %s holds %zu values, not one",
                                     hdf5_path(place).text, name, count);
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
    Hdf5Name owner_name = {""};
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
