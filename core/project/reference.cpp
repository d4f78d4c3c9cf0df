#include "project/reference.h"

#include "platform/paths.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kSetting = "reference"_L1;

} // namespace

Result<QStringList> referenceFolders(const Project& project)
{
    return project.setting(kSetting).transform([](const QByteArray& stored) {
        return QJsonDocument::fromJson(stored).toVariant().toStringList();
    });
}

Result<> setReferenceFolders(Project& project, QStringList folders)
{
    folders.removeDuplicates();
    return project.setSetting(
        kSetting,
        QJsonDocument(QJsonArray::fromStringList(folders)).toJson(QJsonDocument::Compact));
}

Label labelIn(const Labels& labels, const QStringList& folders, const QString& path)
{
    return labels.value(path, isInsideAny(path, folders) ? Label::Reference : Label::None);
}

QStringList referenceIn(const Labels& labels, const QStringList& folders, const QStringList& pool)
{
    QStringList paths;
    std::ranges::copy_if(
        folders.isEmpty() ? QStringList() : pool, std::back_inserter(paths),
        [&](const QString& path) { return isInsideAny(path, folders) && !labels.contains(path); });
    return paths + pathsWith(labels, Label::Reference);
}

} // namespace kindred
