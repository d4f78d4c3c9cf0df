#include "results/settings.h"

#include "results/storednames.h"

using namespace Qt::StringLiterals;

namespace kindred {

RunSettings RunSettings::defaults(Task task)
{
    return task == Task::Find
               ? RunSettings()
               : RunSettings{.method = u"spuna"_s, .encoder = {u"vit-b16-block6"_s}, .task = task};
}

QString nameOf(Task task)
{
    return QString::fromLatin1(kTasks.at(std::to_underlying(task)));
}

} // namespace kindred
