#include "arguments.h"
#include "commands.h"
#include "console.h"

#include "methods/methodregistry.h"
#include "platform/locations.h"

#include <QJsonArray>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

Result<> methodsCommand(const QStringList& words)
{
    Arguments arguments(u"methods"_s, {},
                        u"Lists the learning methods, and the plugins that did not load."_s);
    if (const auto proceed = arguments.parse(words); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    const MethodRegistry registry(pluginFolders());
    QJsonArray methods;
    QStringList lines;
    for (const auto& method : registry.methods()) {
        const MethodInfo info = method->info();
        const QString name = QString::fromStdString(info.name);
        const QString help = QString::fromStdString(info.help);
        methods << QJsonObject{
            {u"name"_s, name}, {u"help"_s, help}, {u"plugin"_s, registry.fileOf(name)}};
        lines << name.leftJustified(13) + u' ' + help;
    }
    const QJsonObject json{{u"methods"_s, methods},
                           {u"problems"_s, QJsonArray::fromStringList(registry.problems())}};
    arguments.has(u"json"_s) ? print(json) : print((lines + registry.problems()).join(u'\n'));
    return {};
}

} // namespace kindred
