#include "arguments.h"
#include "commands.h"
#include "console.h"

#include "base/errors.h"
#include "project/project.h"
#include "project/recovery.h"

#include <QFileInfo>

using namespace Qt::StringLiterals;

namespace kindred {

Result<> restoreCommand(const QStringList& words)
{
    Arguments arguments(
        u"restore"_s, u"PROJECT"_s,
        u"Makes a damaged project again from its backup, and from all in it that is still sound."_s);
    if (const auto proceed = arguments.parse(words); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    const QString path = QFileInfo(arguments.operand()).absoluteFilePath();
    const auto project = Project::open(path, Project::Access::Read);
    if (project || project.error().kind != Error::Kind::Damaged) {
        return project ? fail("The labels of %1 are sound, so it is left as it is.", path)
                       : passOn(project);
    }
    TRY_ASSIGN(const QString& summary, restoreProject(path));
    arguments.has(u"json"_s) ? print(QJsonObject{{u"summary"_s, summary}}) : print(summary);
    return {};
}

} // namespace kindred
