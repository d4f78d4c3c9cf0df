#include "watch/stepwriter.h"

#include "base/errors.h"
#include "base/translation.h"
#include "base/words.h"
#include "compute/metrics/metrics.h"

#include <QJsonArray>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qint64 kNanosecondsInSecond = 1'000'000'000;
/// A frozen camera's alarm ends once the other folders have gone on without it for a day.
constexpr qint64 kFrozenLapse = 86'400;

QString trailFolderOf(const ArrivedFile& file)
{
    return file.path.contains(kSeparator) ? folderOf(file.path).toString() : u"."_s;
}

QJsonObject factsOf(const Arrival& arrival, const StreamImage& image, const SavedModel& model)
{
    QJsonObject facts{
        {u"path"_s, arrival.path()}, {u"image"_s, arrival.number}, {u"score"_s, arrival.score}};
    if (model.settings.task == Task::Drift) {
        facts[u"p_value"_s] = arrival.pValue;
    } else if (!model.sort.classes.isEmpty()) {
        facts[u"classes"_s] = QJsonArray::fromStringList(arrival.classes);
    }
    if (image.peak.isValid()) {
        facts[u"x"_s] = image.peak.x;
        facts[u"y"_s] = image.peak.y;
    }
    return facts;
}

} // namespace

void StepWriter::addEvent(const QString& kind, const QJsonObject& more)
{
    m_step.events << WatchEvent::make(kind, m_step.watch, more);
}

void StepWriter::endAlarm(const QString& cause, const QString& message)
{
    addEvent(u"recovered"_s,
             {{u"cause"_s, cause}, {u"image"_s, state().images}, {u"message"_s, message}});
}

Result<> StepWriter::raiseAlarm(const QString& cause, qint64 began, const QString& sentence)
{
    TRY_ASSIGN(QList<Arrival> known, m_ledger.arrivals(m_step.watch.id, began, began, 1));
    known << m_step.arrivals;
    const auto found = std::ranges::find(known, began, &Arrival::number);
    const Arrival& last = m_step.arrivals.last();
    const Arrival& first = found == known.end() ? last : *found;
    addEvent(
        u"alarm"_s,
        {{u"cause"_s, cause},
         {u"message"_s, sentence.arg(first.path())},
         {u"image"_s, last.number},
         {u"path"_s, last.path()},
         {u"began_image"_s, began},
         {u"began_path"_s, first.path()},
         {u"began_time"_s, utcText(first.file.stamp.modified / kNanosecondsInSecond)},
         {u"images_since"_s, last.number - began + 1},
         {u"flagged_since"_s, last.flaggedSoFar - first.flaggedSoFar + (first.flagged ? 1 : 0)}});
    return {};
}

Result<> StepWriter::reportAlarms(const QString& folder, bool wasAlarmed)
{
    if (const auto& alarm = state().test->alarm; alarm && !wasAlarmed) {
        TRY(raiseAlarm(
            state().alarmCauses().first(), alarm->began,
            alarm->outlying
                ? kindred::tr("Many images lie far beyond all of the reference, from %1 on.")
                : kindred::tr("The images have drifted from the reference, from about %1 on.")));
    }
    const FolderTrail& trail = m_step.trails[folder];
    if (trail.isFrozen() && !state().frozen.contains(folder)) {
        TRY(raiseAlarm(u"frozen"_s, trail.picture,
                       kindred::tr("A camera is frozen: its files show one picture, from %1 on.")));
    }
    if (trail.isFrozen()) {
        state().frozen[folder] = state().lastArrival;
    }
    const auto thawed = state().frozen.removeIf([&](QMap<QString, qint64>::iterator entry) {
        return entry.key() == folder ? !trail.isFrozen()
                                     : entry.value() + kFrozenLapse < state().lastArrival;
    });
    if (thawed > 0) {
        endAlarm(u"frozen"_s, kindred::tr("The frozen picture no longer comes."));
    }
    return {};
}

Result<float> StepWriter::judgeDrift(Arrival& arrival, const StreamImage& image, bool startsFile)
{
    const SavedModel& model = *m_rules.model;
    const auto& [oddness, grouper, test] = *m_rules.reference;
    TRY_ASSIGN(const Oddness::Measured measured,
               oddness.measure(Matrix{1, std::ssize(image.features), image.features}, Device::Cpu,
                               {}, std::span(&image.heat, model.patches.empty() ? 0 : 1)));
    const QString folder = trailFolderOf(arrival.file);
    if (!m_step.trails.contains(folder)) {
        TRY_ASSIGN(m_step.trails[folder], m_ledger.trail(m_step.watch.id, folder));
    }
    FolderTrail& trail = m_step.trails[folder];
    grouper.follow({arrival.number, image.features,
                    groupKeyOf(model, joinPath(m_step.watch.folder, arrival.path())), startsFile},
                   trail);

    const float value = measured.oddness.front();
    const QString cause = state().alarmCauses().value(0);
    // A copy of the reference is like it by definition, and says nothing of the stream.
    const ChangeTest::Observation observation{
        arrival.number, m_rules.reference->measuresOf(model, value, image.logit),
        trail.group == arrival.number && !image.inReference,
        startsFile ? std::optional(measured.farness.front() > kOutlying) : std::nullopt};
    if (test.observe(observation, *state().test) == ChangeTest::Outcome::Recovery) {
        endAlarm(cause, kindred::tr("The images are like the reference again."));
    }
    arrival.group = trail.group;
    arrival.pValue = image.inReference ? 1 : oddness.pValue(value);
    arrival.evidence = ChangeTest::evidenceIn(*state().test);

    const float flag =
        std::min(oddness.logit(value, m_rules.falseFlags.value_or(model.settings.falseFlags)),
                 image.inReference ? -1 : INFINITY);
    // What the model learned to call shifted may be the very change that was accepted.
    if (!state().accepted.isEmpty()) {
        return flag;
    }
    return model.flagsOddImages || m_rules.falseFlags ? std::max(image.logit, flag) : image.logit;
}

Result<> StepWriter::addImage(Arrival arrival, const StreamImage& image, bool startsFile)
{
    const SavedModel& model = *m_rules.model;
    const bool drift = m_rules.reference != nullptr;
    const bool wasAlarmed = drift && state().test->alarm;
    arrival.number = ++state().images;
    TRY_ASSIGN(const float logit, drift ? judgeDrift(arrival, image, startsFile) : image.logit);
    arrival.score = scoreOf(logit);
    arrival.classes = image.classes;
    arrival.flagged =
        model.sort.classes.isEmpty() ? arrival.score >= model.threshold : !image.classes.isEmpty();
    arrival.flaggedSoFar = state().flagged += arrival.flagged ? 1 : 0;
    m_step.arrivals << arrival;
    if (const QString flagged = drift ? u"flag"_s : u"hit"_s;
        arrival.flagged || m_rules.reportsAll) {
        addEvent(arrival.flagged ? flagged : u"scored"_s, factsOf(arrival, image, model));
    }
    return drift ? reportAlarms(trailFolderOf(arrival.file), wasAlarmed) : Result<>();
}

Result<> StepWriter::addFile(const ArrivedFile& file, const QStringList& paths,
                             const QList<StreamImage>& images)
{
    state().lastArrival =
        std::max(state().lastArrival, std::min(file.stamp.changed / kNanosecondsInSecond,
                                               QDateTime::currentSecsSinceEpoch()));
    if (std::exchange(state().silent, false)) {
        endAlarm(u"silent"_s, kindred::tr("Files are coming again."));
    }
    bool startsFile = true;
    for (const auto& [path, image] : std::views::zip(paths, images)) {
        const Arrival arrival{file, Fragment::of(path).suffix(), image.problem};
        if (image.problem.isEmpty()) {
            TRY(addImage(arrival, image, std::exchange(startsFile, false)));
        } else {
            ++state().skipped;
            m_step.arrivals << arrival;
            addEvent(u"skipped"_s, {{u"path"_s, arrival.path()}, {u"reason"_s, image.problem}});
        }
    }
    return {};
}

void StepWriter::checkSilence()
{
    const qint64 seconds = QDateTime::currentSecsSinceEpoch() - state().lastArrival;
    const bool silent = state().settings.silence > 0 && seconds > state().settings.silence;
    if (std::exchange(state().silent, silent) == silent) {
        return;
    }
    if (silent) {
        addEvent(u"alarm"_s,
                 {{u"cause"_s, u"silent"_s},
                  {u"image"_s, state().images},
                  {u"began_time"_s, utcText(state().lastArrival)},
                  {u"message"_s, kindred::tr("No file has come for %1.")
                                     .arg(durationText(static_cast<double>(seconds)))}});
    } else {
        endAlarm(u"silent"_s, kindred::tr("The silence is within the new limit."));
    }
}

} // namespace kindred
