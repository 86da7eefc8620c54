#include "ui/document/chosen_function.h"

namespace rs {

void ChosenFunction::set(std::shared_ptr<UserFunction> function) {
  if (function == function_) return;
  function_ = std::move(function);
  emit changed();
}

}  // namespace rs

#include "moc_chosen_function.cpp"
