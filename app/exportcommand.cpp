#include "arguments.h"
#include "commands.h"
#include "console.h"

#include "base/errors.h"
#include "base/words.h"
#include "workflows/batchexport.h"

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

Result<BatchExport> requestFrom(const Arguments& arguments)
{
    BatchExport request{arguments.operand(),
                        {},
                        arguments.value(u"concept"_s),
                        arguments.value(u"labels"_s),
                        arguments.value(u"out"_s)};
    if (request.labelsFile.isEmpty() && request.scoresFile.isEmpty()) {
        return usageError("There is nothing to write: give --labels, --out or both.");
    }
    if (arguments.has(u"run"_s)) {
        request.run = arguments.value(u"run"_s).toLongLong();
        if (*request.run <= 0) {
            return misuse("--run takes a run's number, not \"%1\".", arguments.value(u"run"_s));
        }
        if (arguments.has(u"concept"_s)) {
            return usageError(
                "A run belongs to one concept, so give --run or --concept, not both.");
        }
    }
    return request;
}

} // namespace

Result<> exportCommand(const QStringList& words)
{
    Arguments arguments(u"export"_s, u"PROJECT"_s,
                        u"Writes a project's labels, or a run's scores."_s);
    arguments.add(u"labels"_s, u"labels.csv"_s, u"Write the labels: path, label and source."_s);
    arguments.add(u"out"_s, u"scores.csv"_s, u"Write every image's score, best first."_s);
    arguments.add(u"run"_s, u"N"_s, u"The run, by its number. The default is the newest."_s);
    arguments.add(u"concept"_s, u"NAME"_s,
                  u"The concept. The default is what the project opens on."_s);
    if (const auto proceed = arguments.parse(words); !proceed || !*proceed) {
        return proceed.transform([](bool) {});
    }
    return requestFrom(arguments).and_then(batchExport).transform([&](const Exported& exported) {
        QJsonObject json;
        QStringList lines;
        if (exported.labels) {
            json[u"labels"_s] = *exported.labels;
            lines << u"Wrote %1 to %2."_s.arg(countText(*exported.labels, u"label"_s),
                                              arguments.value(u"labels"_s));
        }
        if (exported.scores) {
            json[u"scores"_s] = *exported.scores;
            json[u"run"_s] = exported.run;
            lines << u"Wrote run %1's scores for %2 to %3."_s.arg(
                QString::number(exported.run), countText(*exported.scores, u"image"_s),
                arguments.value(u"out"_s));
        }
        arguments.has(u"json"_s) ? print(json) : print(lines.join(u'\n'));
    });
}

} // namespace kindred
