#include "results/events.h"

#include "results/groups.h"
#include "results/predictions.h"
#include "results/sortresults.h"

#include <QTimeZone>

#include <ranges>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

QDateTime clockTime(qint64 taken)
{
    return QDateTime::fromSecsSinceEpoch(taken, QTimeZone::UTC);
}

/// Fills in all of the event but its images. `classesOf` gives an image's classes, or one empty
/// name for a hit outside Sort.
void describeEvent(const Run& run, const std::function<QStringList(ImageIndex)>& classesOf,
                   Event& event)
{
    QMap<QString, qint64> counts;
    ImageIndices hits;
    for (const ImageIndex i : std::as_const(event.images)) {
        const QStringList classes = classesOf(i);
        for (const QString& name : classes) {
            ++counts[name];
        }
        if (!classes.isEmpty()) {
            hits << i;
        }
    }
    event.hits = hits.size();
    const ImageIndices& telling = hits.isEmpty() ? event.images : hits;
    event.best = std::ranges::max(telling, {}, [&](ImageIndex i) { return run.logits[i]; });
    for (const ImageIndex i : telling) {
        if (const qint64 taken = run.images[i].taken; taken != 0) {
            event.start = event.start == 0 ? taken : std::min(event.start, taken);
            event.end = event.end == 0 ? taken : std::max(event.end, taken);
        }
    }
    counts.remove({});
    event.classes = counts.keys();
    std::ranges::stable_sort(event.classes, std::greater(),
                             [&](const QString& name) { return counts[name]; });
}

QList<Event> partedAtPauses(QList<Event> groups, const Run& run)
{
    constexpr qint64 kLongestPause = 1800;
    const auto timeOf = [&](ImageIndex i) { return run.images[i].taken; };
    QList<Event> events;
    for (Event& group : groups) {
        std::ranges::stable_sort(group.images, {}, timeOf);
        for (const auto visit :
             group.images | std::views::chunk_by([&](ImageIndex a, ImageIndex b) {
                 return timeOf(b) - timeOf(a) <= kLongestPause;
             })) {
            events << Event{ImageIndices(visit.begin(), visit.end())};
        }
    }
    return events;
}

/// Puts each timed event with a hit into the bin that `placeOf` gives for its start.
QList<EventBin> filled(QList<EventBin> bins, const QList<Event>& events,
                       const std::function<qsizetype(const QDateTime&)>& placeOf)
{
    bool any = false;
    for (qsizetype i = 0; i < events.size(); ++i) {
        if (events[i].hits > 0 && events[i].start != 0) {
            bins[placeOf(clockTime(events[i].start))].events << i;
            any = true;
        }
    }
    return any ? bins : QList<EventBin>();
}

} // namespace

QList<Event> eventsOf(const Run& run, const Labels& labels, const SortLabels& sortLabels)
{
    QList<Event> events;
    QHash<SharedText, qsizetype> placeOf;
    for (const ImageIndex i : run.images.indices()) {
        const RunImage& image = run.images[i];
        if (!image.problem.isEmpty()) {
            continue;
        }
        if (image.group.isEmpty() || !placeOf.contains(image.group)) {
            placeOf[image.group] = events.size();
            events.emplaceBack();
        }
        events[placeOf[image.group]].images << i;
    }
    events = partedAtPauses(std::move(events), run);
    const ClassDecider decider(run, sortLabels);
    const auto classesOf = [&](ImageIndex i) {
        if (!run.isSort()) {
            return QStringList(isPredicted(run, i, labels) ? 1 : 0, QString());
        }
        QStringList classes = decider.decide(run.images[i].item, i).classes;
        classes.removeIf([&](const QString& name) {
            return run.sort.focus >= 0 && run.sort.indexOf(name) != run.sort.focus;
        });
        return classes;
    };
    for (Event& event : events) {
        describeEvent(run, classesOf, event);
    }
    std::ranges::stable_sort(
        events, {}, [](const Event& event) { return std::pair(event.start == 0, event.start); });
    return events;
}

QString nameOf(const Event& event, const Run& run, const QString& root)
{
    const RunImage& image = run.images[event.best];
    return image.group.isEmpty() ? pathWithin(image.item, root) : image.group.text();
}

QString timeText(qint64 taken)
{
    return taken == 0 ? QString() : clockTime(taken).toString(Qt::ISODate).chopped(1);
}

QList<EventBin> binsOverTime(const QList<Event>& events)
{
    constexpr qint64 kMaxBars = 100;
    const auto timed =
        std::ranges::partition_point(events, [](const Event& event) { return event.start != 0; });
    if (timed == events.begin()) {
        return {};
    }
    const QDate first = clockTime(events.first().start).date();
    const QDate last = clockTime(std::prev(timed)->start).date();
    const auto monthsTo = [&](QDate day) {
        return 12 * (day.year() - first.year()) + day.month() - first.month();
    };
    const bool byDay = first.daysTo(last) < kMaxBars;
    const bool byMonth = monthsTo(last) < kMaxBars;
    const auto placeOf = [&](QDate day) -> qsizetype {
        if (byDay) {
            return first.daysTo(day);
        }
        return byMonth ? monthsTo(day) : day.year() - first.year();
    };
    QList<EventBin> bins;
    for (int place = 0; place <= placeOf(last); ++place) {
        const QString coarse = byMonth ? first.addMonths(place).toString(u"yyyy-MM")
                                       : QString::number(first.year() + place);
        bins << EventBin{byDay ? first.addDays(place).toString(Qt::ISODate) : coarse};
    }
    return filled(bins, events, [&](const QDateTime& start) { return placeOf(start.date()); });
}

QList<EventBin> binsByHour(const QList<Event>& events)
{
    QList<EventBin> bins;
    for (int hour = 0; hour < 24; ++hour) {
        bins << EventBin{QTime(hour, 0).toString(u"hh:mm")};
    }
    return filled(bins, events, [](const QDateTime& start) { return start.time().hour(); });
}

QList<EventBin> binsByFolder(const QList<Event>& events, const Run& run)
{
    const QString root = commonRoot(run.images, {});
    QMap<QString, EventBin> byName;
    for (qsizetype i = 0; i < events.size(); ++i) {
        const QString name = topFolderOf(pathWithin(run.images[events[i].best].item, root));
        EventBin& bin = byName[name];
        bin.name = name == u'.' ? u"(top folder)"_s : name;
        if (events[i].hits > 0) {
            bin.events << i;
        }
    }
    return byName.values();
}

} // namespace kindred
