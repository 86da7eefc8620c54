// A TF1 checkpoint's graph, made ready to run or to serve. These read files; usable on any thread.
#pragma once

#include <map>
#include <stop_token>

#include "core/model/model.h"

namespace rs {

namespace tf {
class MetaGraph;
}

Result<tf::MetaGraph> readMetaGraph(const Path& file);

/// A GraphDef that is pinned to no device. Fails if the weights are missing.
Result<std::string> restorableGraph(const Model& checkpoint);

/// How lookup tables are filled where loading does not do it: in a checkpoint, or a SavedModel with no init op.
struct TableSetup {
  std::vector<std::string> initializers;
  /// By tensor, the file to feed it.
  std::map<std::string, Path> assets;
};

Result<TableSetup> tableSetupOf(const Model& model);

/// Writes a SavedModel whose `serving_default` is `signature`, with the inputs in `constants` fixed at those values.
/// Vocabulary files become its assets. The folder must be new or empty. After a failure or a stop, nothing is left
/// behind.
Status exportCheckpoint(const Model& checkpoint, const Signature& signature,
                        const std::map<std::string, Array>& constants, const Path& folder,
                        const std::stop_token& stop = {});

/// The files that a checkpoint's tables are filled from, by the tensor that names each: where the graph says, or else
/// beside the checkpoint. Fails if one is nowhere.
Result<std::map<std::string, Path>> checkpointAssets(const Model& checkpoint);

}  // namespace rs
