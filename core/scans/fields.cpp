#include "core/scans/fields.h"

#include <numeric>

#include <google/protobuf/message.h>
#include <google/protobuf/reflection.h>

#include "core/profile/blocks.h"

namespace rs {
namespace {

using google::protobuf::FieldDescriptor;

template <class Element, class Number>
void transferList(google::protobuf::Message& message, const FieldDescriptor* field, bool loading,
                  std::vector<Number>& numbers) {
  const auto list = message.GetReflection()->GetMutableRepeatedFieldRef<Element>(&message, field);
  if (loading) numbers.resize(list.size());
  for (int place = 0; Number & number : numbers) {
    if (loading) {
      number = list.Get(place++);
    } else {
      list.Add(static_cast<Element>(number));
    }
  }
}

}  // namespace

const FieldDescriptor* Fields::field(const char* name) const {
  return message_.GetDescriptor()->FindFieldByName(name);
}

bool Fields::has(const char* name) const {
  return message_.GetReflection()->HasField(message_, field(name));
}

void Fields::transferWord(const char* name, std::uint64_t& word) {
  const FieldDescriptor* const which = field(name);
  const google::protobuf::Reflection& access = *message_.GetReflection();
  const FieldDescriptor::CppType type = which->cpp_type();
  if (!loading()) {
    if (type == FieldDescriptor::CPPTYPE_BOOL) return access.SetBool(&message_, which, word != 0);
    if (type == FieldDescriptor::CPPTYPE_INT64)
      return access.SetInt64(&message_, which, static_cast<std::int64_t>(word));
    return access.SetUInt64(&message_, which, word);
  }
  if (!access.HasField(message_, which)) return;
  word = type == FieldDescriptor::CPPTYPE_BOOL    ? access.GetBool(message_, which)
         : type == FieldDescriptor::CPPTYPE_INT64 ? static_cast<std::uint64_t>(access.GetInt64(message_, which))
                                                  : access.GetUInt64(message_, which);
}

void Fields::transferReal(const char* name, double& real) {
  if (!loading()) return message_.GetReflection()->SetDouble(&message_, field(name), real);
  if (has(name)) real = message_.GetReflection()->GetDouble(message_, field(name));
}

void Fields::operator()(const char* name, std::string& text) {
  if (!loading()) return message_.GetReflection()->SetString(&message_, field(name), text);
  text = message_.GetReflection()->GetString(message_, field(name));
}

void Fields::operator()(const char* name, std::string_view& text) {
  static std::mutex mutex;
  static std::set<std::string> phrases;
  std::string phrase(text);
  (*this)(name, phrase);
  const std::scoped_lock lock(mutex);
  text = *phrases.insert(std::move(phrase)).first;
}

void Fields::operator()(const char* name, std::vector<std::string>& texts) {
  transferList<std::string>(message_, field(name), loading(), texts);
}

void Fields::operator()(const char* name, std::vector<std::uint64_t>& numbers) {
  const FieldDescriptor* const which = field(name);
  if (which->cpp_type() == FieldDescriptor::CPPTYPE_UINT32)
    return transferList<std::uint32_t>(message_, which, loading(), numbers);
  transferList<std::uint64_t>(message_, which, loading(), numbers);
}

void Fields::operator()(const char* name, Shape& numbers) {
  transferList<std::int64_t>(message_, field(name), loading(), numbers);
}

void Fields::ascending(const char* name, std::vector<std::uint64_t>& numbers) {
  std::vector<std::uint64_t> steps(numbers.size());
  std::adjacent_difference(numbers.begin(), numbers.end(), steps.begin());
  (*this)(name, steps);
  numbers.resize(steps.size());
  std::partial_sum(steps.begin(), steps.end(), numbers.begin());
  if (!require(std::ranges::is_sorted(numbers))) numbers.clear();
}

void Fields::operator()(const char* name, RecordSet& numbers) {
  std::vector<std::uint64_t> ends;
  for (const Range& range : numbers.ranges()) ends.insert(ends.end(), {range.begin, range.end});
  ascending(name, ends);
  for (std::size_t at = 1; loading() && at < ends.size(); at += 2) numbers.add({ends[at - 1], ends[at]});
}

RecordId Fields::renumbered(std::uint64_t bits) {
  const RecordId own{bits};
  const std::vector<Renumbering::File>& files = loading_->files;
  if (!require(own.file() < files.size() && own.numberInFile() < files[own.file()].records)) return {};
  return RecordId::of(files[own.file()].number, own.numberInFile());
}

std::uint64_t Fields::blockStartOf(RecordId record) const {
  return blockOf(record, loading_->whole).begin;
}

void Fields::operator()(const char* name, RecordId& record) {
  transferWord(name, record.bits);
  if (loading()) record = renumbered(record.bits);
}

void Fields::ids(const char* name, RecordSet& ids) {
  (*this)(name, ids);
  if (!loading()) return;
  const RecordSet stored = std::exchange(ids, {});
  for (const Range& range : stored.ranges()) {
    if (require(RecordId{range.begin}.file() == RecordId{range.end - 1}.file()))
      ids.add({renumbered(range.begin).bits, renumbered(range.end - 1).bits + 1});
  }
}

void Fields::ids(const char* name, std::vector<std::uint64_t>& ids) {
  ascending(name, ids);
  for (std::uint64_t& id : loading() ? std::span(ids) : std::span<std::uint64_t>()) id = renumbered(id).bits;
}

void Fields::operator()(const char* name, FileGroups& files) {
  RecordSet numbers;
  for (std::size_t file = 0; file < files.size(); ++file) {
    if (files[file]) numbers.add(file);
  }
  (*this)(name, numbers);
  if (!loading() || numbers.empty() || !require(numbers.ranges().back().end <= loading_->files.size())) return;
  PieceInfo piece = loading_->whole;
  for (const std::uint64_t file : numbers.first(numbers.size())) {
    piece.file = loading_->files[file].number;
    files.set(fileGroupOf(piece));
  }
}

void Fields::operator()(const char* name, DType& dtype) {
  std::string word(loading() ? "" : dtypeName(dtype));
  (*this)(name, word);
  const std::optional<DType> named = dtypeNamed(word);
  require(named.has_value());
  dtype = named.value_or(DType::UInt8);
}

void Fields::operator()(const char* name, Kind& kind) {
  std::string word(kindName(kind));
  (*this)(name, word);
  for (kind = Kind::List; kind != Kind::Unknown && kindName(kind) != word;)
    kind = static_cast<Kind>(static_cast<int>(kind) - 1);
  require(kindName(kind) == word);
}

void Fields::inside(const char* name, absl::FunctionRef<void(Fields&)> transfer) {
  Fields inner(*message_.GetReflection()->MutableMessage(&message_, field(name)), loading_, sound_);
  transfer(inner);
}

void Fields::repeated(const char* name, std::size_t count, absl::FunctionRef<void(Fields&, std::size_t)> transfer) {
  const FieldDescriptor* const which = field(name);
  const google::protobuf::Reflection& access = *message_.GetReflection();
  if (loading()) count = access.FieldSize(message_, which);
  for (std::size_t place = 0; place < count && sound_; ++place) {
    Fields inner(loading() ? *access.MutableRepeatedMessage(&message_, which, static_cast<int>(place))
                           : *access.AddMessage(&message_, which),
                 loading_, sound_);
    transfer(inner, place);
  }
}

}  // namespace rs
