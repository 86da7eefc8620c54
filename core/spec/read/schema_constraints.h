// What a schema demands of one feature, beyond its type and shape. Stateless.
#pragma once

#include "core/proto/schema.pb.h"
#include "core/spec/spec.h"

namespace rs {

/// `unjudged` gets the demands that cannot be judged.
Constraint constraintOf(const tf::Schema& schema, const tf::SchemaFeature& feature, bool isList,
                        std::vector<Unjudged>& unjudged);

}  // namespace rs
