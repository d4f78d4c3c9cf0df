#include "ui/shell/recent.h"

#include "base/translation.h"
#include "platform/locations.h"
#include "platform/paths.h"
#include "project/project.h"

#include <QFileInfo>
#include <QSettings>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kKey = "recent"_L1;
constexpr qsizetype kRemembered = 20;

} // namespace

QStringList recentProjects()
{
    QStringList paths = QSettings().value(kKey).toStringList();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return paths;
}

void rememberProject(const QString& path)
{
    QStringList paths = QStringList{path} + recentProjects();
    paths.removeDuplicates();
    QSettings().setValue(kKey, paths.mid(0, kRemembered));
}

QString recentProjectOf(const QString& folder)
{
    for (const QString& path : recentProjects()) {
        const auto project = Project::reopen(path);
        if (project && project->folders().value_or(QStringList()).contains(folder) &&
            project->hasLabels()) {
            return path;
        }
    }
    return {};
}

QString projectTitle(const QString& path)
{
    return QFileInfo(path).completeBaseName() +
           (isInside(path, untitledProjectFolder()) ? tr(" (untitled)") : QString());
}

} // namespace kindred
