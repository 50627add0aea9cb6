/* Writes datasets and attributes. */
#include <string.h>

#include "base/hdf5.h"
#include "base/macros.h"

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
