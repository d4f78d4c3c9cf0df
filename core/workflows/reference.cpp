#include "workflows/reference.h"

#include <QJsonArray>
#include <QJsonDocument>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kSetting = "reference"_L1;

} // namespace

QStringList referenceFolders(const Project& project)
{
    return QJsonDocument::fromJson(project.setting(kSetting).value_or(""))
        .toVariant()
        .toStringList();
}

Result<> setReferenceFolders(Project& project, QStringList folders)
{
    folders.removeDuplicates();
    return project.setSetting(
        kSetting,
        QJsonDocument(QJsonArray::fromStringList(folders)).toJson(QJsonDocument::Compact));
}

} // namespace kindred
