#include "arguments.h"
#include "commands.h"
#include "console.h"
#include "platform/paths.h"

#include "base/errors.h"
#include "project/relink.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

Result<> relinkCommand(const QStringList& words)
{
    Arguments arguments(
        u"relink"_s, u"PROJECT FOLDER"_s,
        u"Tells a project that its folder is now FOLDER. Its labels, runs and features stay."_s);
    arguments.add(
        u"from"_s, u"OLD"_s,
        u"The folder that has moved, by its old path or its name. The default is the one that is missing."_s);
    if (const auto proceed = arguments.parse(words); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    const QString folder = arguments.operand(1);
    TRY_ASSIGN(Project project, Project::open(arguments.operand(0)));
    printWarnings(project.notices());
    TRY_ASSIGN(const QString& old, folderToRelink(project, arguments.value(u"from"_s), folder));
    TRY(relink(project, old, folder));
    if (const auto backedUp = project.backUp(); !backedUp) {
        printWarnings({messageOf(backedUp.error())});
    }
    const QString root = normalPath(folder);
    arguments.has(u"json"_s) ? print(QJsonObject{{u"from"_s, old}, {u"to"_s, root}})
                             : print(u"Relinked %1 to %2."_s.arg(old, root));
    return {};
}

} // namespace kindred
