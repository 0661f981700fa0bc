#include <fmt/format.h>
#include <hdf5.h>

#include <algorithm>

#include "host/common/bad_input.hpp"
#include "host/common/files.hpp"
#include "host/data/arrays.hpp"

namespace approxgap::data {
namespace {

std::string last_error() {
  std::string text;
  const auto take_innermost = [](unsigned depth, const H5E_error2_t* error, void* to) -> herr_t {
    if (depth == 0) *static_cast<std::string*>(to) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_innermost, &text);
  return text;
}

hid_t checked(hid_t result) {
  if (result < 0) throw BadInput("HDF5 reports: " + last_error());
  return result;
}

class Handle {
 public:
  explicit Handle(hid_t id) : id_(checked(id)) {}
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { H5Idec_ref(id_); }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

Handle space_of(const Extents& shape) {
  const std::vector<hsize_t> extents(shape.begin(), shape.end());
  return Handle(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr));
}

// As h5py and MATLAB store it.
bool is_complex(hid_t type) {
  return H5Tget_class(type) == H5T_COMPOUND && H5Tget_nmembers(type) == 2 &&
         H5Tget_member_class(type, 0) == H5T_FLOAT;
}

std::vector<double> read_dataset(hid_t file, const std::string& name, const Extents& shape,
                                 std::optional<Slice> slice) {
  std::vector<double> values(count_of(shape));
  const Handle dataset(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  const Handle selection(H5Dget_space(dataset));
  if (slice) {
    std::vector<hsize_t> start(shape.size());
    start[slice->axis] = slice->index;
    const std::vector<hsize_t> counts(shape.begin(), shape.end());
    checked(H5Sselect_hyperslab(selection, H5S_SELECT_SET, start.data(), nullptr, counts.data(),
                                nullptr));
  }
  const auto read_as = [&](hid_t type) {
    checked(H5Dread(dataset, type, space_of(shape), selection, H5P_DEFAULT, values.data()));
  };
  const Handle stored(H5Dget_type(dataset));
  if (!is_complex(stored)) {
    read_as(H5T_NATIVE_DOUBLE);
    return values;
  }
  for (const unsigned part : {1, 0}) {
    const std::unique_ptr<char, herr_t (*)(void*)> member(H5Tget_member_name(stored, part),
                                                          H5free_memory);
    const Handle only_that(H5Tcreate(H5T_COMPOUND, sizeof(double)));
    checked(H5Tinsert(only_that, member.get(), 0, H5T_NATIVE_DOUBLE));
    read_as(only_that);
    require_real(part == 0 || std::ranges::count(values, 0) == std::ssize(values), name);
  }
  return values;
}

// Links to other files are not followed.
std::vector<std::string> object_names(hid_t file) {
  std::vector<std::string> names;
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* link,
                      void* to) -> herr_t {
    auto& found = *static_cast<std::vector<std::string>*>(to);
    if (link->type == H5L_TYPE_HARD) found.emplace_back(name);
    return found.size() > kMaxArrays ? 1 : 0;
  };
  checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, add, &names));
  return names;
}

// By default the library prints a stack of errors of its own.
void silence_hdf5() { H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr); }

}  // namespace

std::vector<Array> open_hdf5(const std::filesystem::path& path) {
  silence_hdf5();
  const auto file = std::make_shared<Handle>(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  std::vector<Array> arrays;
  for (const std::string& name : object_names(*file)) {
    const Handle object(H5Oopen(*file, name.c_str(), H5P_DEFAULT));
    if (H5Iget_type(object) != H5I_DATASET) continue;
    const Handle type(H5Dget_type(object));
    const bool has_numbers =
        H5Tget_class(type) == H5T_FLOAT || H5Tget_class(type) == H5T_INTEGER || is_complex(type);
    const Handle space(H5Dget_space(object));
    if (!has_numbers || H5Sget_simple_extent_npoints(space) == 0) continue;
    std::vector<hsize_t> extents(checked(H5Sget_simple_extent_ndims(space)));
    H5Sget_simple_extent_dims(space, extents.data(), nullptr);
    const Extents shape(extents.begin(), extents.end());
    arrays.push_back({name, shape, [=](std::optional<Slice> slice) {
                        return read_dataset(*file, name, sliced(shape, slice), slice);
                      }});
  }
  return arrays;
}

void write_hdf5(const std::filesystem::path& path, std::span<const OutputArray> arrays) {
  silence_hdf5();
  publish(path, [&](const std::filesystem::path& temporary) {
    try {
      const Handle file(H5Fcreate(temporary.c_str(), H5F_ACC_EXCL, H5P_DEFAULT, H5P_DEFAULT));
      for (const OutputArray& array : arrays) {
        const Handle dataset(H5Dcreate2(file, array.name.c_str(), H5T_IEEE_F64LE,
                                        space_of(array.shape), H5P_DEFAULT, H5P_DEFAULT,
                                        H5P_DEFAULT));
        checked(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                         array.values.data()));
        checked(H5Dflush(dataset));
      }
      checked(H5Fflush(file, H5F_SCOPE_GLOBAL));
    } catch (const BadInput& error) {
      throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), error.what()));
    }
  });
}

}  // namespace approxgap::data
