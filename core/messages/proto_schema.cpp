#include "core/messages/proto_schema.h"

#include <algorithm>
#include <set>

#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/dynamic_message.h>

#include "core/base/text.h"

namespace rs {

namespace pb = google::protobuf;

struct ProtoSchema::Pool : pb::compiler::MultiFileErrorCollector {
  void AddError(const std::string& file, int line, int /*column*/, const std::string& message) override {
    if (firstError.empty())
      firstError = fmt::format("{}{}: {}", file, line >= 0 ? fmt::format(", line {}", line + 1) : "", message);
  }

  void addMessagesOf(const pb::FileDescriptor& file) {
    if (!files.insert(&file).second) return;
    for (int place = 0; place < file.message_type_count(); ++place) addMessage(*file.message_type(place));
    for (int place = 0; place < file.dependency_count(); ++place) addMessagesOf(*file.dependency(place));
  }

  void addMessage(const pb::Descriptor& message) {
    if (!message.options().map_entry()) messages.push_back(&message);
    for (int place = 0; place < message.nested_type_count(); ++place) addMessage(*message.nested_type(place));
  }

  /// Null if the bytes are not one.
  std::unique_ptr<pb::Message> parse(const pb::Descriptor& type, Bytes stored) {
    const pb::LogSilencer quiet;
    std::unique_ptr<pb::Message> message(factory.GetPrototype(&type)->New());
    return message->ParsePartialFromArray(stored.data(), static_cast<int>(stored.size())) ? std::move(message)
                                                                                          : nullptr;
  }

  std::string firstError;
  pb::SimpleDescriptorDatabase compiled;
  pb::DescriptorPoolDatabase wellKnown{*pb::DescriptorPool::generated_pool()};
  pb::MergedDescriptorDatabase fallback{&compiled, &wellKnown};
  pb::compiler::DiskSourceTree folders;
  pb::compiler::SourceTreeDescriptorDatabase sources{&folders, &fallback};
  pb::DescriptorPool descriptors{&sources, sources.GetValidationErrorCollector()};
  pb::DynamicMessageFactory factory;
  std::set<const pb::FileDescriptor*> files;
  std::vector<const pb::Descriptor*> messages;
};

namespace {

using Field = pb::FieldDescriptor;

/// Those that some of a run of repeated messages have.
using FieldsInUse = std::set<const Field*>;

void addFields(const pb::Message& message, const std::string& prefix, ExampleBuilder& example,
               const FieldsInUse& inUse = {});

void addSubmessage(const pb::Message& inner, const std::string& key, ExampleBuilder& example,
                   const FieldsInUse& inUse = {}) {
  const std::string& type = inner.GetDescriptor()->full_name();
  if (type == "tensorflow.Example") return example.addFeatures(key + '/', Example(inner.SerializePartialAsString()));
  if (type != "tensorflow.TensorProto" || !addTensor(example, key, inner.SerializePartialAsString()))
    addFields(inner, key + '/', example, inUse);
}

/// `index` is -1 for a field that is not repeated.
void addFieldValue(const pb::Message& message, const Field* field, int index, const std::string& key,
                   ExampleBuilder& example) {
  using Reflection = pb::Reflection;
  const Reflection& fields = *message.GetReflection();
  const auto get = [&](auto single, auto repeated) {
    return index < 0 ? (fields.*single)(message, field) : (fields.*repeated)(message, field, index);
  };
  const auto addWhole = [&](auto value) { example.add(key, static_cast<std::int64_t>(value)); };
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32: return addWhole(get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32));
    case Field::CPPTYPE_INT64: return addWhole(get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64));
    case Field::CPPTYPE_UINT32: return addWhole(get(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32));
    case Field::CPPTYPE_UINT64: return addWhole(get(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64));
    case Field::CPPTYPE_BOOL: return addWhole(get(&Reflection::GetBool, &Reflection::GetRepeatedBool));
    case Field::CPPTYPE_FLOAT: return example.add(key, get(&Reflection::GetFloat, &Reflection::GetRepeatedFloat));
    case Field::CPPTYPE_DOUBLE: return example.add(key, get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble));
    case Field::CPPTYPE_STRING:
      return example.add(key, Bytes(get(&Reflection::GetString, &Reflection::GetRepeatedString)));
    case Field::CPPTYPE_ENUM: {
      const int number = get(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue);
      const pb::EnumValueDescriptor* named = field->enum_type()->FindValueByNumber(number);
      return example.add(key, Bytes(named != nullptr ? named->name() : std::to_string(number)));
    }
    case Field::CPPTYPE_MESSAGE: return addSubmessage(fields.GetMessage(message, field), key, example);
  }
}

void addRepeatedMessages(const pb::Message& message, const Field* field, const std::string& key,
                         ExampleBuilder& example) {
  const pb::Reflection& fields = *message.GetReflection();
  FieldsInUse inUse;
  std::vector<const Field*> present;
  for (int index = 0; index < fields.FieldSize(message, field); ++index) {
    const pb::Message& inner = fields.GetRepeatedMessage(message, field, index);
    inner.GetReflection()->ListFields(inner, &present);
    inUse.insert(present.begin(), present.end());
  }
  for (int index = 0; index < fields.FieldSize(message, field); ++index)
    addSubmessage(fields.GetRepeatedMessage(message, field, index), key, example, inUse);
}

/// A field that is left out has its default in proto3, and wherever that keeps the lists of repeated messages in step.
void addFields(const pb::Message& message, const std::string& prefix, ExampleBuilder& example,
               const FieldsInUse& inUse) {
  const pb::Reflection& fields = *message.GetReflection();
  for (int place = 0; place < message.GetDescriptor()->field_count(); ++place) {
    const Field* field = message.GetDescriptor()->field(place);
    const std::string key = prefix + field->name();
    if (field->is_repeated() && field->message_type() != nullptr) {
      addRepeatedMessages(message, field, key, example);
    } else if (field->is_repeated()) {
      for (int index = 0; index < fields.FieldSize(message, field); ++index)
        addFieldValue(message, field, index, key, example);
    } else if (!field->has_presence() || fields.HasField(message, field) || inUse.contains(field)) {
      addFieldValue(message, field, -1, key, example);
    }
  }
  if (std::string unknown; fields.GetUnknownFields(message).SerializeToString(&unknown) && !unknown.empty())
    example.add(prefix + "(unknown fields)", Bytes(unknown));
}

class SchemaTranslator final : public Translator {
 public:
  SchemaTranslator(std::shared_ptr<ProtoSchema::Pool> pool, const pb::Descriptor& type, std::string key)
      : Translator({.title = quoteName(type.full_name()) + " messages" + (key.empty() ? "" : " in " + quoteName(key)),
                    .extendsExamples = !key.empty()}),
        pool_(std::move(pool)),
        type_(type),
        key_(std::move(key)) {}

  bool translate(Bytes stored, ExampleBuilder& example) const override {
    const auto add = [&](Bytes bytes, const std::string& prefix) {
      const auto message = pool_->parse(type_, bytes);
      if (message) addFields(*message, prefix, example);
      return message != nullptr;
    };
    if (key_.empty()) return add(stored, "");
    const Example outer(stored);
    const Feature* feature = outer.find(key_);
    if (feature != nullptr) feature->forEachString([&](Bytes value) { add(value, key_ + '/'); });
    return feature != nullptr;
  }

 private:
  std::shared_ptr<ProtoSchema::Pool> pool_;
  const pb::Descriptor& type_;
  std::string key_;
};

}  // namespace

Result<ProtoSchema> ProtoSchema::read(const Path& path) {
  constexpr std::uint64_t kMaxSize = 64 << 20;
  const auto content = readFile(path, kMaxSize);
  if (!content) return fail(content);
  const pb::LogSilencer quiet;
  ProtoSchema schema;
  Pool& pool = *(schema.pool_ = std::make_shared<Pool>());
  pool.sources.RecordErrorsTo(&pool);
  std::vector<std::string> names;
  if (pb::FileDescriptorSet set;
      set.ParseFromString(*content) && set.file_size() > 0 && set.file(0).has_name() && !isText(*content)) {
    for (const pb::FileDescriptorProto& file : set.file()) {
      if (pool.compiled.Add(file)) names.push_back(file.name());
    }
  } else {
    if (const auto text = asText(*content, path); !text) return fail(text);
    names.push_back(path.filename());
    for (Path folder = absolute(path).lexically_normal(); folder.has_relative_path();)
      pool.folders.MapPath("", folder = folder.parent_path());
  }
  for (const std::string& name : names) {
    const pb::FileDescriptor* file = pool.descriptors.FindFileByName(name);
    if (file == nullptr) return fail("{} cannot be read: {}", path.string(), pool.firstError);
    pool.addMessagesOf(*file);
  }
  if (pool.messages.empty()) return fail("{} defines no message", path.string());
  return schema;
}

std::vector<ProtoSchema::Fit> ProtoSchema::ranked(std::span<const std::string> samples) const {
  // Bytes fields hold anything, so of two that know every byte, the one that names more of them fits better.
  std::vector<std::tuple<double, std::size_t, std::string>> scored;
  for (const pb::Descriptor* type : pool_->messages) {
    double share = 0;
    std::size_t keys = 0;
    for (const std::string& sample : samples) {
      const auto message = pool_->parse(*type, sample);
      if (!message) continue;
      const std::size_t whole = message->ByteSizeLong();
      message->DiscardUnknownFields();
      share += whole == 0 ? 1 : static_cast<double>(message->ByteSizeLong()) / static_cast<double>(whole);
      ExampleBuilder example;
      addFields(*message, "", example);
      keys += Example(example.finish()).features().size();
    }
    scored.emplace_back(samples.empty() ? 0 : share / static_cast<double>(samples.size()), keys, type->full_name());
  }
  std::ranges::sort(scored, std::greater());
  std::vector<Fit> fits;
  fits.reserve(scored.size());
  for (const auto& [share, keys, name] : scored) fits.push_back({name, share});
  return fits;
}

Result<TranslatorPtr> ProtoSchema::translatorFor(const std::string& choice) const {
  const std::size_t equals = choice.rfind('=');
  const std::string key = equals == std::string::npos ? "" : choice.substr(0, equals);
  const std::string name = choice.substr(equals + 1);
  std::vector<const pb::Descriptor*> named;
  for (const pb::Descriptor* type : pool_->messages) {
    if (type->full_name() == name) return std::make_shared<SchemaTranslator>(pool_, *type, key);
    if (('.' + type->full_name()).ends_with(name.starts_with('.') ? name : '.' + name)) named.push_back(type);
  }
  if (named.size() == 1) return std::make_shared<SchemaTranslator>(pool_, *named[0], key);
  const std::string known = quoteNames(named.empty() ? pool_->messages : named, &pb::Descriptor::full_name);
  if (name.empty()) return fail("name one of the schema's messages with --message: {}", known);
  return fail("the schema has {} message {}; there are {}", named.empty() ? "no" : "more than one", quoteName(name),
              known);
}

}  // namespace rs
