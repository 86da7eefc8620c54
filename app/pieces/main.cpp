// Answers a SentencePiece model with its pieces, each after a zero byte but the first. Messages are as `ChildProcess`
// sends them.
#include <cstdint>
#include <cstdio>
#include <string>

#include <sentencepiece_processor.h>

int main() {
  constexpr int kSocket = 3;
  std::FILE* const socket = fdopen(kSocket, "r+");
  std::uint64_t size = 0;
  if (socket == nullptr || std::fread(&size, sizeof size, 1, socket) != 1) return 2;
  std::string model(size, '\0');
  if (std::fread(model.data(), 1, size, socket) != size) return 2;

  sentencepiece::SentencePieceProcessor processor;
  if (const auto loaded = processor.LoadFromSerializedProto(model); !loaded.ok()) {
    std::fputs(loaded.ToString().c_str(), stderr);
    return 1;
  }
  std::string pieces = processor.IdToPiece(0);
  for (int id = 1; id < processor.GetPieceSize(); ++id) (pieces += '\0') += processor.IdToPiece(id);
  size = pieces.size();
  std::fwrite(&size, sizeof size, 1, socket);
  std::fwrite(pieces.data(), 1, size, socket);
  return std::fclose(socket);
}
