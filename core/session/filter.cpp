#include "session/filter.h"

#include "base/translation.h"
#include "base/words.h"
#include "platform/paths.h"
#include "project/reference.h"

#include <QRegularExpression>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// The texts of the two ends, of which an open one is empty. A single value gives one text.
QStringList endsOf(const QString& text, const QString& separators)
{
    const QString typed = text.simplified().toLower();
    const QString bound = typed.mid(1).remove(u'=').trimmed();
    if (typed.startsWith(u'>') || typed.startsWith(u'<')) {
        return typed.startsWith(u'>') ? QStringList{bound, {}} : QStringList{{}, bound};
    }
    return typed.split(QRegularExpression(tr(" ?(?:to|\\.\\.|–|%1) ?").arg(separators)));
}

/// The first and last day of a year, a month or a day.
Span<QDate> periodOf(const QString& text)
{
    static const QRegularExpression form(uR"(^(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?$)"_s);
    const auto match = form.match(text);
    const int parts = match.lastCapturedIndex();
    const auto part = [&](int index) { return index <= parts ? match.captured(index).toInt() : 1; };
    const QDate first(part(1), part(2), part(3));
    if (!match.hasMatch() || !first.isValid()) {
        return std::nullopt;
    }
    return std::pair(first, parts == 3 ? first : first.addMonths(parts == 1 ? 12 : 1).addDays(-1));
}

template <typename T>
bool within(const T& value, const std::pair<T, T>& span)
{
    return span.first <= value && value <= span.second;
}

} // namespace

Items filtered(Items items, const Filter& filter, const GallerySnapshot& snapshot)
{
    if (filter == Filter()) {
        return items;
    }
    const bool wildcard = filter.name.contains(u'*') || filter.name.contains(u'?');
    const auto pattern = QRegularExpression::fromWildcard(filter.name, Qt::CaseInsensitive);
    const auto named = [&](const ItemId item) {
        const QStringView name = fileNameOf(item.path());
        return wildcard ? pattern.matchView(name).hasMatch()
                        : name.contains(filter.name, Qt::CaseInsensitive);
    };
    const auto scored = [&](const ItemId item) {
        const Rank rank = snapshot.ranking.ranks.value(item);
        return rank >= 0 && within(snapshot.ranking.scores[rank], *filter.score);
    };
    items.removeIf([&](const ItemId item) {
        return (!filter.folder.isEmpty() && !isInside(item, filter.folder)) ||
               (!filter.name.isEmpty() && !named(item)) ||
               (filter.label &&
                labelIn(snapshot.labels, snapshot.referenceFolders, item) != *filter.label) ||
               (filter.score && !scored(item)) ||
               (filter.chosen && !filter.chosen->contains(item)) ||
               (filter.date && !within(snapshot.dates.value(item), *filter.date));
    });
    return items;
}

Result<Span<double>> parseScores(const QString& text)
{
    if (text.trimmed().isEmpty()) {
        return std::nullopt;
    }
    const QStringList ends = endsOf(text, u"-"_s);
    const auto low = ends[0].isEmpty() ? 0 : parseShare(ends[0]);
    const auto high = ends.value(1).isEmpty() ? 1 : parseShare(ends[1]);
    if (ends.size() > 2 || !low || !high || *low > *high) {
        return usageError("Give a score as 0.2 to 0.8, > 0.5 or < 0.1.");
    }
    return std::pair(*low, *high);
}

Result<Span<QDate>> parseDates(const QString& text)
{
    if (text.trimmed().isEmpty()) {
        return std::nullopt;
    }
    const QStringList ends = endsOf(text, u" - "_s);
    const auto from = periodOf(ends.first().isEmpty() ? u"0001"_s : ends.first());
    const auto to = periodOf(ends.last().isEmpty() ? u"9999"_s : ends.last());
    if (ends.size() > 2 || !from || !to || from->first > to->second) {
        return usageError("Give a date as 2024, 2024-05-31 or 2023 to 2024-05.");
    }
    return std::pair(from->first, to->second);
}

} // namespace kindred
