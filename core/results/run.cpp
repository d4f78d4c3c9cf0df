#include "results/run.h"

#include "results/storednames.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

RunSettings RunSettings::defaults(Task task)
{
    return task == Task::Find
               ? RunSettings()
               : RunSettings{.method = u"spuna"_s, .encoder = {u"vit-b16-block6"_s}, .task = task};
}

void Run::warn(const char* code, const QStringList& sentences)
{
    for (const QString& sentence : sentences) {
        if (!sentence.isEmpty()) {
            warnings << sentence;
            warningCodes << QString::fromLatin1(code);
        }
    }
}

QString nameOf(Verdict::Cause cause)
{
    return QString::fromLatin1(kCauses.at(std::to_underlying(cause)));
}

QString nameOf(Cut::Finding finding)
{
    return QString::fromLatin1(kFindings.at(std::to_underlying(finding)));
}

QString nameOf(Task task)
{
    return QString::fromLatin1(kTasks.at(std::to_underlying(task)));
}

QString nameOf(Verdict::Answer answer)
{
    return QString::fromLatin1(kAnswers.at(std::to_underlying(answer)));
}

QString nameOf(Prior::Source source)
{
    return QString::fromLatin1(kPriorSources.at(std::to_underlying(source)));
}

QString nameOf(Ending ending)
{
    return QString::fromLatin1(kEndings.at(std::to_underlying(ending)));
}

} // namespace kindred
