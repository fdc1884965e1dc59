#include "value.hpp"

#include <cstring>
#include <limits>
#include <stdexcept>

namespace knoll::godot {
namespace {

GDExtensionInterfaceGetProcAddress find_function = nullptr;

struct PackedLayout {
  GDExtensionVariantType type;
  std::size_t item_bytes;
  const char* index_function;
};

/// In the order of `Packed`.
constexpr std::array<PackedLayout, 7> packed_layouts{{
    {GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY, 1, "packed_byte_array_operator_index"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_INT32_ARRAY, 4, "packed_int32_array_operator_index"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT32_ARRAY, 4, "packed_float32_array_operator_index"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_FLOAT64_ARRAY, 8, "packed_float64_array_operator_index"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR2_ARRAY, 8, "packed_vector2_array_operator_index"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_VECTOR3_ARRAY, 12, "packed_vector3_array_operator_index"},
    {GDEXTENSION_VARIANT_TYPE_PACKED_COLOR_ARRAY, 16, "packed_color_array_operator_index"},
}};

}  // namespace

void open_interface(GDExtensionInterfaceGetProcAddress find) { find_function = find; }
GDExtensionInterfaceFunctionPtr interface_function(const char* name) { return find_function(name); }

template <GDExtensionVariantType Type>
Text<Type>::Text(std::string_view text) {
  const auto size = static_cast<GDExtensionInt>(text.size());
  if constexpr (Type == GDEXTENSION_VARIANT_TYPE_STRING)
    engine<GDExtensionInterfaceStringNewWithUtf8CharsAndLen2, "string_new_with_utf8_chars_and_len2">()(
        get(), text.data(), size);
  else
    engine<GDExtensionInterfaceStringNameNewWithUtf8CharsAndLen, "string_name_new_with_utf8_chars_and_len">()(
        get(), text.data(), size);
}

template <GDExtensionVariantType Type>
Text<Type>::~Text() {
  engine<GDExtensionInterfaceVariantGetPtrDestructor, "variant_get_ptr_destructor">()(Type)(get());
}
template class Text<GDEXTENSION_VARIANT_TYPE_STRING_NAME>;
template class Text<GDEXTENSION_VARIANT_TYPE_STRING>;

Value::Value(bool flag) : Value(made(GDEXTENSION_VARIANT_TYPE_BOOL, &flag)) {}
Value::Value(double number) : Value(made(GDEXTENSION_VARIANT_TYPE_FLOAT, &number)) {}
Value::Value(std::string_view text) : Value(made(GDEXTENSION_VARIANT_TYPE_STRING, String(text).get())) {}
Value::Value(const Vector3& vector) : Value(made(GDEXTENSION_VARIANT_TYPE_VECTOR3, &vector)) {}
Value::Value(const Transform& transform) : Value(made(GDEXTENSION_VARIANT_TYPE_TRANSFORM3D, &transform)) {}

Value::~Value() { engine<GDExtensionInterfaceVariantDestroy, "variant_destroy">()(get()); }

Value Value::made(GDExtensionVariantType type, const void* contents) {
  Value value;
  engine<GDExtensionInterfaceGetVariantFromTypeConstructor, "get_variant_from_type_constructor">()(type)(
      value.get(), const_cast<void*>(contents));
  return value;
}

Value Value::empty(GDExtensionVariantType type) {
  Value value;
  GDExtensionCallError error{};
  engine<GDExtensionInterfaceVariantConstruct, "variant_construct">()(type, value.get(), nullptr, 0, &error);
  return value;
}

Value Value::copy_of(GDExtensionConstVariantPtr variant) {
  Value value;
  engine<GDExtensionInterfaceVariantNewCopy, "variant_new_copy">()(value.get(), variant);
  return value;
}

Value Value::array(std::span<const Value> items) {
  Value list = empty(GDEXTENSION_VARIANT_TYPE_ARRAY);
  for (const Value& item : items) list.call("push_back", &item);
  return list;
}

Value Value::dictionary(std::initializer_list<std::pair<const char*, Value>> entries) {
  Value table = empty(GDEXTENSION_VARIANT_TYPE_DICTIONARY);
  for (const auto& [key, value] : entries) table.set(key, value);
  return table;
}

Value Value::packed_bytes(Packed type, std::span<const std::byte> bytes) {
  const PackedLayout& layout = packed_layouts.at(static_cast<std::size_t>(type));
  Value list = empty(layout.type);
  if (bytes.empty()) return list;
  const Value count(bytes.size() / layout.item_bytes);
  if (list.call("resize", &count).integer() != 0) throw std::bad_alloc();
  const auto item = reinterpret_cast<void* (*)(void*, GDExtensionInt)>(interface_function(layout.index_function));
  std::memcpy(item(list.inside(layout.type), 0), bytes.data(), bytes.size());
  return list;
}

void Value::set(const char* key, const Value& value) {
  GDExtensionBool is_valid = 0;
  engine<GDExtensionInterfaceVariantSetKeyed, "variant_set_keyed">()(get(), Value(key).get(), value.get(), &is_valid);
}

Value Value::operator[](const char* key) const {
  const Value name(key);
  return call("get", &name);
}

std::vector<Value> Value::items() const {
  std::vector<Value> all(static_cast<std::size_t>(call("size").integer()));
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Value position(i);
    all[i] = call("get", &position);
  }
  return all;
}

double Value::number() const {
  if (type() == GDEXTENSION_VARIANT_TYPE_INT) return static_cast<double>(integer());
  return *static_cast<const double*>(inside(GDEXTENSION_VARIANT_TYPE_FLOAT));
}

std::int64_t Value::integer() const { return *static_cast<const std::int64_t*>(inside(GDEXTENSION_VARIANT_TYPE_INT)); }

std::uint32_t Value::index() const {
  if (!std::in_range<std::uint32_t>(integer()))
    throw std::invalid_argument(std::to_string(integer()) + " is negative or too large");
  return static_cast<std::uint32_t>(integer());
}

std::string Value::text() const {
  const auto write = engine<GDExtensionInterfaceStringToUtf8Chars, "string_to_utf8_chars">();
  const void* const own = inside(GDEXTENSION_VARIANT_TYPE_STRING);
  std::string utf8(static_cast<std::size_t>(write(own, nullptr, 0)), '\0');
  write(own, utf8.data(), static_cast<GDExtensionInt>(utf8.size()));
  return utf8;
}

Vector3 Value::vector() const { return *static_cast<const Vector3*>(inside(GDEXTENSION_VARIANT_TYPE_VECTOR3)); }

std::string Value::bytes() const {
  const void* const own = inside(GDEXTENSION_VARIANT_TYPE_PACKED_BYTE_ARRAY);
  const auto size = static_cast<std::size_t>(call("size").integer());
  if (size == 0) return {};
  const auto item =
      engine<GDExtensionInterfacePackedByteArrayOperatorIndexConst, "packed_byte_array_operator_index_const">();
  return {reinterpret_cast<const char*>(item(own, 0)), size};
}

GDExtensionObjectPtr Value::object() const {
  return *static_cast<GDExtensionObjectPtr*>(inside(GDEXTENSION_VARIANT_TYPE_OBJECT));
}

GDExtensionVariantType Value::type() const {
  return engine<GDExtensionInterfaceVariantGetType, "variant_get_type">()(get());
}

void* Value::inside(GDExtensionVariantType wanted) const {
  if (type() != wanted) throw std::invalid_argument("an argument is of the wrong type");
  return engine<GDExtensionInterfaceGetVariantGetInternalPtrFunc, "variant_get_ptr_internal_getter">()(wanted)(get());
}

Value Value::call(const char* method, const Value* argument) const {
  Value result;
  GDExtensionCallError error{};
  const GDExtensionConstVariantPtr first = argument != nullptr ? argument->get() : nullptr;
  engine<GDExtensionInterfaceVariantCall, "variant_call">()(get(), Name(method).get(), &first,
                                                            argument != nullptr ? 1 : 0, result.get(), &error);
  if (error.error != GDEXTENSION_CALL_OK) throw std::invalid_argument("an argument is of the wrong type");
  return result;
}

}  // namespace knoll::godot
