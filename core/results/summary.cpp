#include "results/summary.h"

#include "results/storednames.h"

#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

const std::optional<Cut>& RunSummary::cut() const
{
    static const std::optional<Cut> none;
    return isDrift() ? none : findResult().cut;
}

float ClassResult::cutLogit() const
{
    return static_cast<float>(std::clamp(logitOf(threshold), -100.0, 100.0));
}

qsizetype SortResult::indexOf(const QString& name) const
{
    const auto found = std::ranges::find_if(classes, [&](const ClassResult& known) {
        return known.name.compare(name, Qt::CaseInsensitive) == 0;
    });
    return found == classes.end() ? -1 : found - classes.begin();
}

void RunSummary::setThreshold(double value)
{
    threshold = value;
    if (sort.focus >= 0) {
        sort.classes[sort.focus].threshold = value;
    }
}

void RunSummary::warn(const char* code, const QStringList& sentences)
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

QString nameOf(DetailOutcome outcome)
{
    return QString::fromLatin1(kDetailOutcomes.at(std::to_underlying(outcome)));
}

} // namespace kindred
