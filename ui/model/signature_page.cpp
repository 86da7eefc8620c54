#include "ui/model/signature_page.h"

#include <set>

#include "core/model/description.h"
#include "ui/document/model_session.h"
#include "ui/document/strings.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"

namespace rs {

SignaturePage::SignaturePage(Document& document, Browsing& browsing, CurrentRecord& current, ModelSession& model,
                             const ModelCheck& check)
    : QSplitter(Qt::Vertical),
      model_(model),
      ports_(new FactTable({{"The model", 22}, {"Name", 26}, {"Type and shape", 52}})) {
  named(ports_, "ports", "Inputs, parsed features and outputs");
  auto* wanted = named(new SpecTable(document, browsing, current), "modelWants");
  splitIn(this, ports_, wanted, {1000, 1000});
  wanted->hide();
  connect(&model, &ModelSession::planChanged, this, &SignaturePage::showModel);
  connect(&check, &ModelCheck::changed, this, [wanted, &check] {
    wanted->setContent(check.outcome().table);
    wanted->setVisible(!check.outcome().table.rows.empty());
  });
  for (const auto signal : {&QTreeView::clicked, &QTreeView::activated}) {
    connect(ports_, signal, this, [this](const QModelIndex& index) {
      const auto place = index.row() - (ports_->model()->rowCount() - std::ssize(others_));
      if (index.isValid() && place >= 0) model_.chooseSignature(std::string(others_[place]));
    });
  }
}

void SignaturePage::showModel() {
  const auto& model = model_.model();
  const auto& signature = model_.signature();
  std::vector<FactRow> rows;
  others_.clear();
  if (!model || !signature) return ports_->setRows({});
  const Signature& used = model_.plan() ? model_.plan()->signature : *signature;
  const auto addPorts = [&](const QString& role, std::vector<Port> Signature::* ports, const QString& ifUnused) {
    std::set<std::string> usedNames;
    for (const Port& port : wholePorts(used.*ports)) usedNames.insert(port.name);
    for (const Port& port : wholePorts((*signature).*ports)) {
      const bool unused = !usedNames.contains(port.name);
      const QString type = qt(portTypeText(port)) + (port.hasDefault ? ", optional" : "") + (unused ? ifUnused : "");
      rows.push_back({.cells = {role, shown(port.name, 200), type}, .muted = unused});
    }
  };
  addPorts("takes", &Signature::inputs, ", not needed for the chosen outputs");
  for (const FeatureSpec& feature : signature->parsing.spec.features) {
    rows.push_back({{signature->batches() ? "parses" : "parses singly", shown(feature.key, 200),
                     qt(parsedFeatureText(signature->parsing, feature))}});
  }
  addPorts(model->kind == Model::Kind::Checkpoint ? "likely gives" : "gives", &Signature::outputs, ", not fetched");
  for (const Signature& other : model->signatures) {
    if (other.name == signature->name) continue;
    others_.push_back(other.name);
    rows.push_back({.cells = {"also offers", shown(other.name, 200),
                              qt("a signature from " + portNames(other.inputs) + " to " + portNames(other.outputs))},
                    .muted = true,
                    .linked = true});
  }
  ports_->setRows(std::move(rows));
}

}  // namespace rs
