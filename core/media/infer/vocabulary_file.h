// Reads and finds vocabularies. These block their caller; usable on any thread.
#pragma once

#include "core/dataset/file_list.h"
#include "core/media/vocabulary.h"

namespace rs {

/// One token a line, numbered from 0; or a SentencePiece model.
Result<VocabularyPtr> readVocabulary(const std::string& name, const std::stop_token& stop = {});

/// By its name alone.
std::optional<Path> vocabularyBeside(const ListedFile& file, const std::stop_token& stop);

}  // namespace rs
