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

QString datasetId(const DatasetNames& names) {
  QCryptographicHash hash(QCryptographicHash::Sha1);
  for (const std::string& name : names) hash.addData(QByteArray::fromStdString(name).append('\0'));
  return hash.result().toHex();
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
