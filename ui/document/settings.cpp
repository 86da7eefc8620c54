#include "ui/document/settings.h"

#include <QCryptographicHash>
#include <algorithm>

namespace rs {
namespace {

constexpr int kRecentDatasets = 10;

QString recentKey(int place) {
  return QString("recent/%1").arg(place);
}

}  // namespace

Settings::Settings() : QSettings(IniFormat, UserScope, "recordscope", "recordscope") {
  if (!contains("version")) setValue("version", kVersion);
}

Settings::Settings(const DatasetNames& dataset) : Settings() {
  QCryptographicHash hash(QCryptographicHash::Sha1);
  for (const std::string& name : dataset) hash.addData(QByteArray::fromStdString(name).append('\0'));
  beginGroup("dataset-" + hash.result().toHex());
}

std::vector<DatasetNames> Settings::recentDatasets() const {
  std::vector<DatasetNames> datasets;
  for (int place = 0; contains(recentKey(place)); ++place) datasets.push_back(bytesList(recentKey(place)));
  std::erase(datasets, DatasetNames());
  return datasets;
}

void Settings::addRecentDataset(const DatasetNames& names) {
  std::vector<DatasetNames> datasets = recentDatasets();
  std::erase(datasets, names);
  datasets.insert(datasets.begin(), names);
  for (int place = 0; place < std::min<int>(kRecentDatasets, std::ssize(datasets)); ++place) {
    setBytesList(recentKey(place), datasets[place]);
  }
}

Readings::Views Settings::views() const {
  Readings::Views views;
  const std::vector<std::string> pairs = bytesList("views");
  for (std::size_t at = 0; at + 1 < pairs.size(); at += 2) {
    if (const auto view = View::parse(pairs[at + 1])) views.emplace(pairs[at], *view);
  }
  return views;
}

void Settings::setViews(const Readings::Views& views) {
  std::vector<std::string> pairs;
  for (const auto& [key, view] : views) pairs.insert(pairs.end(), {key, view.text()});
  setBytesList("views", pairs);
}

std::vector<std::string> Settings::bytesList(const QString& key) const {
  std::vector<std::string> list;
  for (const QString& item : value(key).toStringList()) {
    list.push_back(QByteArray::fromPercentEncoding(item.toUtf8()).toStdString());
  }
  return list;
}

void Settings::setBytesList(const QString& key, const std::vector<std::string>& list) {
  QStringList encoded;
  for (const std::string& item : list) encoded << QByteArray::fromStdString(item).toPercentEncoding("/ []:@*");
  setValue(key, encoded);
}

}  // namespace rs
