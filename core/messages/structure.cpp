#include "core/messages/structure.h"

#include <algorithm>

#include "core/messages/fields.h"

namespace rs {
namespace {

enum StructureField : std::uint8_t {
  kTensorSpec = 33,
  kTypeSpec,
  kBoundedSpec,
  kList = 51,
  kTuple,
  kDict,
  kNamedTuple
};

void addComponents(Bytes value, const std::string& key, int depth, std::vector<Component>& all) {
  constexpr int kDeepest = 32;
  WireField field;
  if (depth > kDeepest || !WireReader(value).next(field) || field.type != WireType::Sized) return;
  if (field.number >= kTensorSpec && field.number <= kBoundedSpec) {
    Component& component = all.emplace_back(Component{key.empty() ? "0" : key});
    if (field.number == kTypeSpec) return;
    component.dtype = dtypeNumbered(numberField(field.bytes, 3));
    for (const Bytes axis : sizedFields(sizedField(field.bytes, {2}), 2))
      component.shape.push_back(numberField(axis, 1));
    return;
  }
  if (field.number < kList || field.number > kNamedTuple) return;
  std::vector<std::pair<std::string, Bytes>> members;
  for (const Bytes member : sizedFields(field.bytes, field.number == kNamedTuple ? 2 : 1)) {
    const bool isNamed = field.number >= kDict;
    members.emplace_back(isNamed ? std::string(sizedField(member, {1})) : std::to_string(members.size()),
                         isNamed ? sizedField(member, {2}) : member);
  }
  if (field.number == kDict) std::ranges::sort(members);
  const std::string prefix = key.empty() ? "" : key + '/';
  for (const auto& [name, member] : members) addComponents(member, prefix + name, depth + 1, all);
}

}  // namespace

std::vector<Component> componentsOf(Bytes structure) {
  std::vector<Component> all;
  addComponents(structure, "", 0, all);
  return all;
}

}  // namespace rs
