#include "results/runcompare.h"

#include "base/words.h"
#include "results/measures.h"
#include "results/wording.h"

#include <Qt>

#include <cmath>

using namespace Qt::StringLiterals;

namespace kindred {

QString describeSettings(const Settings& settings)
{
    QStringList pairs;
    for (const auto& [name, value] : settings) {
        pairs << QString::fromStdString(name) + u'=' + QString::fromStdString(value);
    }
    return pairs.join(u", "_s);
}

RunSheet sheetOf(const RunSummary& run)
{
    const RunSettings& settings = run.settings;
    const auto roc = estimatedRoc(run);
    RunSheet sheet{
        {run.isDrift() ? u"Reference"_s : u"Picks"_s, countText(run.pickCount)},
        {u"Negatives"_s, countText(run.negativeCount)},
        {run.isDrift() ? u"Verdict"_s : u"Prior"_s,
         run.isDrift() ? describeVerdict(run) : describePrior(run.prior)},
        {u"Est. AUC"_s, roc ? describeAuc(*roc) : u"none"_s},
        {u"Threshold"_s, QString::number(run.threshold, 'g', 3)},
        {u"Method"_s, run.methodName()},
        {u"Options"_s,
         settings.options.empty() ? u"default"_s : describeSettings(settings.options)},
        {u"Encoder"_s,
         (settings.encoder.name + u' ' + describeSettings(settings.encoder.settings)).trimmed()},
        {u"Words"_s, settings.words.isEmpty() ? u"none"_s : settings.words},
        {u"Seed"_s, QString::number(settings.seed)},
        {u"Made"_s, run.started.toLocalTime().toString(u"yyyy-MM-dd hh:mm"_s)}};
    if (run.applied && !run.isDrift()) {
        sheet[2].second = u"none: a saved model"_s;
    }
    return sheet;
}

QList<Flip> gainedOver(const Run& run, const Run& other)
{
    ItemMap<double> before;
    for (const ImageIndex i : other.images.indices()) {
        before.insert(other.images[i].item, scoreOf(other.logits[i]));
    }
    QList<Flip> gained;
    for (const ImageIndex i : run.images.indices()) {
        const double now = scoreOf(run.logits[i]);
        const double then = before.value(run.images[i].item, NAN);
        if (now >= run.threshold && then < other.threshold) {
            gained << Flip{run.images[i].item, then, now};
        }
    }
    std::ranges::stable_sort(gained, {}, [](const Flip& flip) { return flip.before - flip.after; });
    return gained;
}

} // namespace kindred
