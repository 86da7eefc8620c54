// Every rule: (Id, name, when it fires, what TensorFlow does, what it stays quiet or a note for). Each line makes a `Rule`,
// a name for --ignore, its help, and its row in docs/rules.md.

// Raised from the index, in files/.
RULE(Truncated, "truncated", "A file ends inside a record or a compressed stream", "Fails, or ends the file in silence", "")
RULE(CorruptRecord, "corrupt-record", "A checksum fails, or a compressed stream is damaged or badly joined", "Fails, and reads no further in the file", "")
RULE(OversizedBlock, "oversized-block", "A Snappy block holds more than 256 KiB", "Fails at that block", "")
RULE(ForeignCompression, "foreign-compression", "A file is compressed in a way that TensorFlow does not read, such as Hadoop's Snappy", "Fails at the file's start, whatever its `compression_type`", "")
RULE(NotTfRecord, "not-tfrecord", "A file is something else, such as a Git LFS pointer, a web page or a zip", "\"corrupted record at 0\"", "Files that only lie in the folder")
RULE(UnreadableFile, "unreadable-file", "A file cannot be opened, or a read of it fails", "Fails at that file", "")
RULE(EmptyFile, "empty-file", "A file has no records", "Reads nothing from it", "")
RULE(MissingShard, "missing-shard", "The shards' names promise one that is not there", "Reads the others in silence", "A shard that is opened by its own name")
RULE(MixedCompression, "mixed-compression", "The files are not all compressed alike", "Fails at the first file of another kind", "")

// Each needs a file in rules/ that defines `RecordRulePtr makeID(const RuleContext&)`. They report in this order.
RECORD_RULE(Unparsable, "unparsable", "A sound record is not the message that the others are", "\"Could not parse example input\"", "Datasets of another message throughout")
RECORD_RULE(MissingFeature, "missing-feature", "The key is absent; a near-miss key in its place is named", "\"is required but could not be found\"", "Optional features; object lists of a picture with no boxes")
RECORD_RULE(EmptyFeature, "empty-feature", "No kind, no values, or one empty string", "No kind counts as absent; no values fails even with a default; an empty string fails to decode", "Lists of varying length that are about as often empty as they have one value, or less")
RECORD_RULE(MixedType, "mixed-type", "The key has two types", "\"Data types don't match\"", "")
RECORD_RULE(OddLength, "odd-length", "Another number of values or steps than the rest", "\"Number of values != expected\"", "Lists of any length")
RECORD_RULE(NotFinite, "not-finite", "NaN or infinity, in a list or inside a tensor, array or compressed value", "Parses; the loss becomes NaN", "Many NaNs under a guessed dtype, which are `not-judged`. NaN in most records is a note")
RECORD_RULE(UnevenLists, "uneven-lists", "Lists that run in parallel differ in length", "Parses; pairing fails or is wrong", "Lists that are never filled")
RECORD_RULE(OddShape, "odd-shape", "Size, stored channels or dtype departs from the rest; raw buffers of two to five sizes with no size features", "Reshaping or batching fails", "Photos of any size")
RECORD_RULE(SizeMismatch, "size-mismatch", "Bytes or pixels disagree with the record's height and width", "\"Input to reshape is a tensor with…\"", "Sizes that describe another feature")
RECORD_RULE(BrokenImage, "broken-image", "A picture does not decode to its last byte", "`decode_image` fails; a warning if it would patch the damage", "")
RECORD_RULE(BrokenValue, "broken-value", "A serialized tensor, sound, `.npy`, or zlib or gzip value is cut or damaged; bytes do not fit what `features.json` says", "Decoding or reshaping fails", "Raw bytes that start like one of these by chance")
RECORD_RULE(WrongFormat, "wrong-format", "The content is not the declared format", "Goes by the content", "WebP throughout")
RECORD_RULE(BlankImage, "blank-image", "A picture is one flat colour", "Decodes", "Masks; a blank camera beside real ones")
RECORD_RULE(BadBox, "bad-box", "An edge outside 0…1, or a minimum not below its maximum; a box under a pixel wide or high, or given twice. With a `bboxFormat` in pixels: over a pixel outside the picture", "Parses", "Pixel boxes under keys of your own")
RECORD_RULE(SortedByLabel, "sorted-by-label", "A label changes under 30% as often as chance gives", "`shuffle` mixes only its buffer", "Always a note")
RECORD_RULE(UnknownLabel, "unknown-label", "A label, or a pixel of a class mask other than 0 and 255, is not in the label file; a token id is not in the vocabulary; or class id 0 in Object Detection data", "Parses", "Token ids of -1 and -100")
RECORD_RULE(BadMask, "bad-mask", "An attention mask disagrees with the padding of its ids", "Parses; the model reads padding, or misses tokens", "Masks that are inverted throughout; an end token that is also the padding")
RECORD_RULE(ConflictingLabels, "conflicting-labels", "Records with the same picture, sound, text or tokens have different labels; a class id has another name than elsewhere", "Parses", "Plain tables. A note where it is so common that it must be meant")
RECORD_RULE(Frozen, "frozen", "In a few episodes or series, pictures or floats never change", "Parses", "Rewards, flags, instructions and blank cameras")
RECORD_RULE(Outlier, "outlier", "A number lies far beyond where the feature's own tail leads, or is a lone code such as -9999", "Parses; it swamps the loss or the scaling", "Long tails; ids; under 100 values. A note if many records have it")
RECORD_RULE(ExifRotation, "exif-rotation", "A photo with boxes or masks has an EXIF orientation", "Ignores the orientation", "Photos with no boxes or masks")

// Raised in analysis/, dry_run/, user_code/, explain/ and compare/.
RULE(Duplicate, "duplicate", "The keys and values repeat an earlier record's, in any order; with `--near-copies`, a picture is nearly an earlier one", "", "Always a note")
RULE(TooManyFeatures, "too-many-features", "There are more than 10,000 keys, so the later ones were left out", "", "")
RULE(SpecMismatch, "spec-mismatch", "A record does not fit the parse spec, the model's own parsing and decoding, or the function that is run", "Rejects it; a warning if it misreads it in silence", "")
RULE(SchemaViolation, "schema-violation", "A schema's presence, `value_count` or domain does not hold", "Parses; Data Validation reports an anomaly", "")
RULE(WrongReader, "wrong-reader", "The data is sound, and the code behind a pasted error reads or feeds it wrongly", "The pasted error", "")
RULE(OutOfRange, "out-of-range", "Values lie outside the bound that a pasted error quotes", "The pasted error", "")
RULE(QuotedValue, "quoted-value", "Records hold a value or a shape that a pasted error quotes. It is an inference, and says so", "The pasted error", "Numbers and words that could match by chance")
RULE(UnbatchableModel, "unbatchable-model", "The signature takes one serialized record a call", "\"Expected serialized to be a scalar\"", "")
RULE(MissingOp, "missing-op", "TensorFlow lacks one of the model's ops, or the signature calls Python code", "Does not load or run the model", "")
RULE(WritesFiles, "writes-files", "Running or loading the model writes or deletes files", "", "")
RULE(Leak, "leak", "A picture, sound or array, or a whole record, is in both datasets; or a picture of 32 pixels a side or more, encoded again or resized", "", "Masks and blanks; records with so few possible values that chance explains it")
RULE(SchemaDrift, "schema-drift", "Between two datasets, a key is lost, gained or emptied, or its type, fixed length or decoded form differs", "", "A rare key that a random split could leave on one side")
RULE(ValueDrift, "value-drift", "The values of a feature differ between two datasets beyond chance", "", "Ids, names and free text; small differences")
RULE(NotJudged, "not-judged", "Something that bears on the verdict was not judged, and the message says what and why", "", "A note, unless a limit is the cause")

#undef RULE
#undef RECORD_RULE
