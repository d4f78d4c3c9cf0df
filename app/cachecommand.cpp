#include "arguments.h"
#include "commands.h"
#include "console.h"

#include "base/errors.h"
#include "base/words.h"
#include "cache/upkeep.h"
#include "platform/locations.h"

#include <QJsonArray>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

/// Checks both options before it changes anything. Empty if there is nothing to prune.
Result<std::optional<Pruning>> pruningFrom(const Arguments& arguments, const QString& root)
{
    const QString size = arguments.value(u"limit"_s);
    const auto limit = size == "none"_L1 ? kNoCacheLimit : parseBytes(size);
    if (arguments.has(u"limit"_s) && !limit) {
        return misuse("--limit takes a size such as 500MB or 50GB, or none, not \"%1\".", size);
    }
    bool aged = false;
    const int days = arguments.value(u"unused-for"_s).toUShort(&aged);
    if (arguments.has(u"unused-for"_s) && !aged) {
        return misuse("--unused-for takes a whole number of days, not \"%1\".",
                      arguments.value(u"unused-for"_s));
    }
    if (limit) {
        TRY(setCacheLimit(root, *limit));
    }
    const Pruning pruning{cacheLimit(root),
                          aged ? QDateTime::currentDateTimeUtc().addDays(-days) : QDateTime()};
    return aged || arguments.has(u"prune"_s) ? std::optional(pruning) : std::nullopt;
}

QJsonArray toJson(const QList<CachePart>& parts)
{
    QJsonArray rows;
    for (const CachePart& part : parts) {
        rows << QJsonObject{{u"name"_s, part.name},
                            {u"bytes"_s, part.bytes},
                            {u"entries"_s, part.entries},
                            {u"last_used"_s, part.used.toString(Qt::ISODate)},
                            {u"prunable"_s, part.limited}};
    }
    return rows;
}

QString tableOf(const QList<CachePart>& parts)
{
    QString text = parts.isEmpty() ? QString() : u"\n\n     size     entries  last used   part"_s;
    for (const CachePart& part : parts) {
        text += u"\n%1 %2  %3  %4%5"_s.arg(
            bytesText(part.bytes).rightJustified(9), countText(part.entries).rightJustified(11),
            part.used.toLocalTime().date().toString(Qt::ISODate), part.name,
            part.limited ? QString() : u" (not counted, and never pruned)"_s);
    }
    return text;
}

} // namespace

Result<> cacheCommand(const QStringList& words)
{
    Arguments arguments(u"cache"_s, {}, u"Shows what the cache holds, and prunes it."_s);
    arguments.add(u"limit"_s, u"SIZE"_s, u"Set the limit from now on: 500MB, 50GB or none."_s);
    arguments.add(u"prune"_s, {}, u"Remove what was used longest ago, down to the limit."_s);
    arguments.add(u"unused-for"_s, u"DAYS"_s,
                  u"Prune, and also remove what has not been used for so long. 0 is everything."_s);
    if (const auto proceed = arguments.parse(words); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    const QString root = cacheFolder();
    TRY_ASSIGN(const std::optional<Pruning>& pruning, pruningFrom(arguments, root));
    const qint64 removed = pruning ? pruneCache(root, *pruning).removed : 0;
    const QList<CachePart> parts = inspectCache(root);
    const qint64 bytes = limitedBytes(parts);
    const qint64 limit = cacheLimit(root);
    if (arguments.has(u"json"_s)) {
        print(QJsonObject{{u"folder"_s, root},
                          {u"bytes"_s, bytes},
                          {u"limit"_s, limit == kNoCacheLimit ? QJsonValue() : limit},
                          {u"removed_bytes"_s, removed},
                          {u"parts"_s, toJson(parts)}});
        return {};
    }
    print(u"%1%2 holds %3, with %4.%5%6"_s.arg(
        pruning ? u"Removed %1.\n"_s.arg(bytesText(removed)) : QString(), root, bytesText(bytes),
        limit == kNoCacheLimit ? u"no limit"_s : u"a limit of "_s + bytesText(limit),
        bytes > limit ? u" --prune brings it down to that."_s : QString(), tableOf(parts)));
    return {};
}

} // namespace kindred
