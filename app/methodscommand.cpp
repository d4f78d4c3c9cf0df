#include "arguments.h"
#include "commands.h"
#include "console.h"

#include "base/errors.h"
#include "methods/methodregistry.h"
#include "platform/locations.h"

#include <QJsonArray>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

void printMethod(const MethodInfo& info, bool asJson)
{
    QJsonArray options;
    for (const OptionSpec& option : info.options) {
        options << QJsonObject{{u"name"_s, QString::fromStdString(option.name)},
                               {u"allowed"_s, QString::fromStdString(option.allowed())},
                               {u"help"_s, QString::fromStdString(option.help)}};
    }
    const QString name = QString::fromStdString(info.name);
    const QString help = QString::fromStdString(info.help);
    asJson ? print(QJsonObject{{u"name"_s, name}, {u"help"_s, help}, {u"options"_s, options}})
           : print(u"%1: %2\n%3"_s.arg(
                 name, help, describeOptions(u"Options for --set name=value"_s, info.options)));
}

} // namespace

Result<> methodsCommand(const QStringList& words)
{
    Arguments arguments(
        u"methods"_s, u"[NAME]"_s,
        u"Lists the learning methods, and the plugins that did not load. With a NAME, it lists the options that --set takes for that method."_s);
    if (const auto proceed = arguments.parse(words); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    const MethodRegistry registry(pluginFolders());
    if (!arguments.operand().isEmpty()) {
        TRY_ASSIGN(const auto method, registry.find(arguments.operand()));
        printMethod(method->info(), arguments.has(u"json"_s));
        return {};
    }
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
