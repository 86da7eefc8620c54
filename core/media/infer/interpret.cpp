#include "core/base/text.h"
#include "core/media/codecs/decode.h"
#include "core/media/codecs/field_tree.h"
#include "core/media/codecs/wrapping.h"
#include "core/media/infer/feature_traits.h"
#include "core/media/infer/fitting.h"

namespace rs {
namespace {

Subject asUsuallyWrapped(const FeatureTraits& traits, const Subject& subject) {
  const bool wrapped = traits.wrapping == Wrapping::Base64 && !subject.isList() && startsLikeBase64(subject.stored);
  return subject.wrappedIn(wrapped ? Wrapping::Base64 : Wrapping::None);
}

Reading flatReading(const FeatureTraits& traits, const Subject& subject, DType dtype, Certainty certainty) {
  return shapedReading(traits, subject, dtype, {{static_cast<std::int64_t>(subject.size() / subject.unit(dtype))}},
                       certainty);
}

/// The samples' picture, or for a value of another size, that picture with other channels, or else a square.
std::optional<Reading> fitUsualPicture(const FeatureTraits& traits, const Subject& subject, DTypeGuess element) {
  if (!traits.picture || subject.size() % subject.unit(element.dtype) != 0) return std::nullopt;
  const std::size_t count = subject.size() / subject.unit(element.dtype);
  const Geometry usual = *geometryOf(traits.picture->shape, {.axes = traits.picture->axes});
  const std::size_t pixels = usual.height * usual.width;
  ShapeGuess guess = *traits.picture;
  std::string evidence = traits.pictureEvidence;
  if (elementCount(guess.shape) != count) {
    if (count == pixels || count == 3 * pixels || count == 4 * pixels) {
      guess = {{static_cast<std::int64_t>(usual.height), static_cast<std::int64_t>(usual.width)}};
      if (count != pixels) guess.shape.push_back(static_cast<std::int64_t>(count / pixels));
      evidence = fmt::format("the sampled values are {}×{}", usual.height, usual.width);
    } else if (const auto squares = squareShapes(count); !squares.empty() && usual.height == usual.width) {
      guess = squares.front();
      evidence = fmt::format("{} = {}, and the sampled values are square", grouped(count), shapeText(guess.shape));
    } else {
      return std::nullopt;
    }
  }
  Reading reading = shapedReading(traits, subject, element.dtype, std::move(guess), Certainty::Guessed);
  reading.display = Display::Picture;
  reading.evidence = element.evidence.empty() ? evidence : fmt::format("{}; {}", element.evidence, evidence);
  return reading;
}

DTypeGuess likeliestElement(const FeatureTraits& traits, const Subject& subject) {
  if (subject.isList()) return {subject.listDType()};
  const bool fits = traits.element && subject.size() % dtypeSize(traits.element->dtype) == 0;
  // Where sizes vary freely, a new size does not suggest a new dtype.
  if (fits && (subject.size() == traits.size || (!traits.steadySize && !traits.picture))) return *traits.element;
  return ownElement(subject).value_or(fits ? *traits.element : DTypeGuess{});
}

Reading guessedReading(const FeatureTraits& traits, const Subject& subject) {
  const bool numbers = subject.isList() || (traits.kind == Kind::Raw && subject.size() == traits.size);
  if (!numbers) {
    std::string buffer;
    const bool message = traits.kind == Kind::Protobuf;
    if (message && looksLikeMessage(unwrap(subject.stored, subject.wrapping, buffer).value_or(""))) {
      return {.kind = Kind::Protobuf,
              .wrapping = subject.wrapping,
              .display = Display::Fields,
              .evidence = "every sampled value parses as numbered fields"};
    }
    const bool wrappedText = subject.wrapping == Wrapping::Base64 && traits.kind == Kind::Text &&
                             startsAsText(unwrap(subject.stored, subject.wrapping, buffer).value_or("\xFF"));
    if (wrappedText ||
        ((subject.wrapping == Wrapping::None || traits.kind != Kind::Raw) && startsAsText(subject.stored))) {
      return {.kind = Kind::Text,
              .wrapping = wrappedText ? Wrapping::Base64 : Wrapping::None,
              .display = Display::Text,
              .evidence = "it reads as UTF-8"};
    }
    if (traits.kind == Kind::Text || message) return {};
  }
  const DTypeGuess element = likeliestElement(traits, subject);
  if (auto picture = fitUsualPicture(traits, subject, element)) return std::move(*picture);
  if (!subject.isList() && element.dtype == DType::UInt8) return {.wrapping = subject.wrapping};
  Reading reading =
      flatReading(traits, subject, element.dtype, subject.isList() ? Certainty::Stated : Certainty::Guessed);
  reading.evidence = element.evidence;
  return reading;
}

/// Why a value that was expected to be like the others is not; empty if nothing was expected.
std::string departure(const FeatureTraits& traits, const Subject& subject, const Reading& reading) {
  if (reading.kind == Kind::Text || reading.kind == Kind::Protobuf || subject.size() == 0) return {};
  if (traits.described || traits.siblings.own) {
    const std::string size = siblingSizeText(traits.siblings, traits.siblings.lookUp(*subject.example));
    if (!size.empty()) return fmt::format("{} do not fit {}", subject.sizeText(), size);
  }
  if (traits.picture && traits.steadySize && subject.size() != traits.size)
    return fmt::format("it has {}, where the sampled values have {}", subject.sizeText(), grouped(traits.size));
  return {};
}

void compareWithSiblings(const FeatureTraits& traits, const Subject& subject, Reading& reading) {
  const auto geometry = reading.geometry();
  if (!geometry || !isEncodedPicture(reading.kind) || !reading.problem.empty()) return;
  if (!traits.described && !traits.siblings.own) return;
  SiblingValues values = traits.siblings.lookUp(*subject.example);
  values.rank = 0;
  if (!values.height || !values.width) return;
  if (std::cmp_equal(*values.height, geometry->height) && std::cmp_equal(*values.width, geometry->width)) return;
  reading.problem = fmt::format("the picture is {}×{}, not {}", geometry->height, geometry->width,
                                siblingSizeText(traits.siblings, values));
}

/// Whether the value starts with the magic of the format that the others have, or is cut off inside it.
bool startsLikeStatedFormat(const FeatureTraits& traits, Bytes value) {
  const Bytes magic = mediaFormat(traits.stated).magic;
  return !magic.empty() && !isEncodedPicture(traits.stated) && !value.empty() &&
         magic.starts_with(value.substr(0, magic.size()));
}

/// Reads what is inside a compressed value.
template <class Read>
Reading readInflated(const FeatureTraits& traits, const Subject& subject, Read read) {
  if (traits.compression == Wrapping::None || subject.isList() || subject.stored.empty()) return read(subject);
  std::string content;
  const Inflation outcome = inflateValue(subject.stored, traits.compression, content);
  Reading reading;
  if (outcome == Inflation::Whole) {
    reading = read(subject.inflatedTo(content));
    if (reading.wrapping != Wrapping::None) reading = {};
  } else {
    reading.problem = inflationProblem(outcome, traits.compression);
    reading.soundness = outcome == Inflation::TooLarge ? Soundness::TooLarge : Soundness::Broken;
  }
  reading.wrapping = traits.compression;
  return reading;
}

Reading interpretUncompressed(const FeatureTraits& traits, const Subject& subject) {
  // If features.json says that the bytes are raw, a format's magic at their start is a coincidence.
  if (auto hinted = traits.hint && traits.hint->inBytes && subject.size() > 0 ? fitHint(traits, subject) : std::nullopt)
    return std::move(*hinted);
  if (auto stated = fitHeader(traits, subject)) {
    // Among raw values of this very size, one that starts like a damaged file does so by chance.
    const bool chance = traits.kind == Kind::Raw && !stated->problem.empty() && subject.size() == traits.size;
    compareWithSiblings(traits, subject, *stated);
    if (!chance) return std::move(*stated);
  }
  if (auto hinted = fitHint(traits, subject); hinted && hinted->dtype) return std::move(*hinted);
  if (startsLikeStatedFormat(traits, subject.stored)) {
    return {.kind = traits.stated,
            .problem = fmt::format("the {} is cut off or damaged", kindTitle(traits.stated)),
            .soundness = Soundness::Broken};
  }
  const Subject inner = asUsuallyWrapped(traits, subject);
  if (inner.isList() || traits.kind == Kind::Raw || !startsAsText(inner.stored)) {
    // Keys that fitted few samples and are not this feature's own are about another feature.
    const bool trusted = traits.described || traits.siblings.own || traits.size == 0;
    if (auto described = trusted ? fitSiblings(traits, inner) : std::nullopt) return std::move(*described);
  }
  Reading reading = guessedReading(traits, inner);
  if (reading.problem.empty()) reading.problem = departure(traits, inner, reading);
  return reading;
}

Result<Shape> sizesOfView(const View& view, const Example& example) {
  Shape shape;
  for (const View::Size& size : view.sizes) {
    const auto* key = std::get_if<std::string>(&size);
    if (key == nullptr) {
      shape.push_back(std::get<std::int64_t>(size));
      continue;
    }
    const Feature* feature = example.find(*key);
    if (feature == nullptr) return fail("the record has no feature {}", quoteName(*key));
    const auto number = feature->onlyInt();
    if (!(number > 0)) return fail("{} is not one positive int64", quoteName(*key));
    shape.push_back(*number);
  }
  return shape;
}

std::string misfitText(const Subject& subject, DType dtype, Shape shape) {
  const bool open = shape.empty() || std::erase(shape, kUnknownSize) != 0;
  std::string factors = shape.empty() ? "" : shapeText(shape);
  if (subject.unit(dtype) > 1) {
    shape.push_back(static_cast<std::int64_t>(subject.unit(dtype)));
    factors += (factors.empty() ? "" : " × ") + std::to_string(shape.back());
  }
  const auto needed = elementCount(shape);
  if (!needed) return fmt::format("it needs {}, far more than the {} there are", factors, subject.sizeText());
  return fmt::format("it needs {}{}{}, and there are {}", open ? "a multiple of " : "",
                     shape.size() > 1 ? factors + " = " : "", counted(*needed, subject.isList() ? "value" : "byte"),
                     grouped(subject.size()));
}

/// For a view that gives only a dtype.
Reading withInferredShape(const FeatureTraits& traits, const Subject& subject, DType dtype) {
  if (auto described = fitSiblings(traits, subject, dtype)) return std::move(*described);
  const bool dtypeIsLearned = subject.isList() || (traits.element && traits.element->dtype == dtype);
  if (auto picture = dtypeIsLearned ? fitUsualPicture(traits, subject, {dtype}) : std::nullopt)
    return std::move(*picture);
  const auto squares = squareShapes(subject.size() / subject.unit(dtype));
  if (squares.empty() || (dtypeIsLearned && dtype != DType::UInt8))
    return flatReading(traits, subject, dtype, Certainty::Chosen);
  Reading reading = shapedReading(traits, subject, dtype, squares.front(), Certainty::Chosen);
  reading.evidence = "the size is that of a square";
  return reading;
}

Result<Reading> fitNumbers(const FeatureTraits& traits, const Subject& subject, const View& view) {
  const auto sizes = sizesOfView(view, *subject.example);
  if (!sizes) return fail(sizes);
  const auto stated = fitHeader(traits, subject);
  if (stated && stated->dtype == view.dtype && !isEncodedSound(stated->kind)) {
    Reading reading = *stated;
    if (!sizes->empty()) reading.shape = *sizes;
    if (completeShape(reading.shape, elementCount(stated->shape).value_or(0))) return reading;
  }
  const Subject usual = asUsuallyWrapped(traits, subject);
  std::vector<Subject> forms{usual, subject};
  if (startsLikeBase64(subject.stored)) forms.push_back(subject.wrappedIn(Wrapping::Base64));

  for (const Subject& form : forms) {
    if (form.size() % form.unit(view.dtype) != 0) continue;
    if (sizes->empty()) return withInferredShape(traits, form, view.dtype);
    if (Shape shape = *sizes; completeShape(shape, form.size() / form.unit(view.dtype)))
      return shapedReading(traits, form, view.dtype, {std::move(shape)}, Certainty::Chosen);
  }
  std::string why = misfitText(forms.front(), view.dtype, *sizes);
  if (stated && stated->kind == Kind::Tensor) {
    why += fmt::format(". They are a serialized {}: use parse_tensor, not decode_raw", stated->summary());
  } else if (stated) {
    why += fmt::format(". They are a {}", stated->summary());
  }
  return fail("{}", why);
}

Result<Reading> fitView(const FeatureTraits& traits, const Subject& subject, const View& view) {
  if (view.mode == View::Mode::Plain)
    return subject.isList() ? flatReading(traits, subject, subject.listDType(), Certainty::Chosen) : Reading{};
  if (view.mode != View::Mode::Numbers) {
    if (subject.isList()) return fail("the feature is a list of numbers");
    if (view.mode == View::Mode::Text) return Reading{.kind = Kind::Text, .display = Display::Text};
    return Reading{.kind = Kind::Protobuf, .display = Display::Fields};
  }
  auto reading = fitNumbers(traits, subject, view);
  if (!reading) return reading;
  if (!view.sizes.empty() || view.layout.axes != Axes::ChannelsLast) reading->layout = view.layout;
  reading->layout.bgr = view.layout.bgr;
  reading->layout.bigEndian = view.layout.bigEndian && reading->kind == Kind::Raw;
  reading->display = displayOf(*reading, true);
  return reading;
}

Reading interpretUncompressed(const FeatureTraits& traits, const Subject& subject, const View& view) {
  auto fitted = fitView(traits, subject, view);
  Reading reading = fitted ? std::move(*fitted) : Reading{.kind = subject.isList() ? Kind::List : Kind::Unknown};
  const std::string name = printable(view.text());
  if (!fitted) {
    reading.problem = fmt::format("{} does not fit: {}", name, fitted.error().message);
    if (subject.isList()) reading.display = Display::Numbers;
  }
  const bool inferredShape = view.sizes.empty() && !reading.evidence.empty();
  reading.evidence = fmt::format("{} was chosen{}", name, inferredShape ? "; " + reading.evidence : "");
  reading.certainty = Certainty::Chosen;
  return reading;
}

}  // namespace

Reading interpret(const FeatureTraits& traits, const Subject& subject) {
  return readInflated(traits, subject, [&](const Subject& inner) { return interpretUncompressed(traits, inner); });
}

Reading interpret(const FeatureTraits& traits, const Subject& subject, const View& view) {
  const auto read = [&](const Subject& inner) { return interpretUncompressed(traits, inner, view); };
  return view.mode == View::Mode::Plain ? read(subject) : readInflated(traits, subject, read);
}

}  // namespace rs
