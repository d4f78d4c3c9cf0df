#include "fuzz/targets.h"

#include "dataset/lists/imagelist.h"
#include "results/slices.h"
#include "support/files.h"
#include "support/pictures.h"

#include "base/words.h"
#include "dataset/decoding/jpegskim.h"
#include "features/embedder.h"
#include "models/modelfolder.h"
#include "pipeline/learn.h"
#include "platform/files.h"
#include "project/database.h"
#include "report/reportsummary.h"
#include "report/scorefile.h"
#include "results/auditsample.h"
#include "results/measures.h"
#include "session/filter.h"

#include <QDir>
#include <QJsonDocument>
#include <QtEndian>

namespace kindred::test {
namespace {

QByteArray fixture(const QString& name)
{
    return readFile(KINDRED_FIXTURES "/format-1/" + name, 1 << 20).value();
}

/// Without waiting for the disk.
QString put(const Scratch& folder, const QString& name, const QByteArray& bytes)
{
    QFile file(folder.path(name));
    return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() ? file.fileName()
                                                                                : QString();
}

QByteArray compact(const QJsonObject& json)
{
    return QJsonDocument(json).toJson(QJsonDocument::Compact);
}

FuzzTarget list()
{
    const auto folder = std::make_shared<Scratch>();
    for (const char* name : {"pool/a.png", "pool/b/é 1.jpg", "pool/b,c.png", "a.png"}) {
        folder->write(name, "x");
    }
    return {{"b,c.png\nB\\É 1.JPG\n",
             "Title\r\n\r\nnote;path;label;source\r\n\"a\nb\";b/é "
             "1.jpg;yes;map\r\n;\"b,c.png\";0,0\r\n",
             QByteArray("\xFF\xFE"
                        "b\0,\0c\0.\0p\0n\0g\0",
                        16),
             "'C:\\pool\\b,c.png'\t1\nfile:///a.png\t0"},
            [folder](const QByteArray& bytes) {
                const QString file = put(*folder, "list.csv", bytes);
                const auto reads = [&](ListUse use) {
                    return readImageList(file, {folder->path("pool")}, use).has_value();
                };
                return reads(ListUse::Picks) + reads(ListUse::Truth) > 0;
            }};
}

FuzzTarget typed()
{
    return {{"1 in 1,000", "2,5 %", "1.5 GiB", "top=5%,left 0,1", "4,095", "0.2 to 0.8",
             "2023 - 2024-05-31"},
            [](const QByteArray& bytes) {
                const QString text = QString::fromUtf8(bytes);
                const auto crop = Crop::parse(text);
                if (crop && Crop::parse(crop->text()).value_or(Crop{1}) != *crop) {
                    throw std::logic_error("A crop does not come back from its text.");
                }
                const auto share = parseShare(text).transform(shareText);
                const auto size = parseBytes(text).transform(bytesText);
                const auto option =
                    Options::parse(encoderOptions(), {{"block", bytes.toStdString()}});
                return crop.has_value() + share.has_value() + size.has_value() +
                           option.has_value() + ValueRange::parse(text).has_value() +
                           parseBands(text).has_value() + parseScores(text).has_value() +
                           parseDates(text).has_value() >
                       0;
            }};
}

FuzzTarget jpeg()
{
    const QImage small = scene().scaled(48, 40);
    return {{saved(small, ".jpg[keep=none]"),
             saved(small, ".jpg[keep=none,Q=95,optimize_coding,restart_interval=2]")},
            [](const QByteArray& bytes) { return skimJpeg(bytes).has_value(); }};
}

/// An input is model.json, a line break, and the header of model.safetensors. The checksums are
/// then made to fit, so that the rest is reached.
FuzzTarget model()
{
    const auto folder = std::make_shared<Scratch>();
    const QByteArray tensors = fixture("model/model.safetensors");
    const auto length = qFromLittleEndian<qint64>(tensors.data());
    QJsonObject header = QJsonDocument::fromJson(tensors.mid(8, length)).object();
    QJsonObject json = QJsonDocument::fromJson(fixture("model/model.json")).object();
    header.remove("__metadata__");
    for (const char* key : {"reference_scores", "preprocessing", "sha256"}) {
        json.remove(key);
    }
    return {{compact(json) + '\n' + compact(header)},
            [folder, data = tensors.sliced(8 + length)](const QByteArray& bytes) {
                const QByteArray first = bytes.left(bytes.indexOf('\n'));
                QByteArray file = QByteArray(8, 0) + bytes.sliced(first.size());
                qToLittleEndian<qint64>(file.size() - 8, file.data());
                put(*folder, "model.safetensors", file += data);
                put(*folder, "model.json",
                    R"({"sha256":{"model.safetensors":")" + contentHash(file).toHex() + "\"}," +
                        first.mid(1));
                return readModel(folder->path(), {})
                    .and_then([](const SavedModel& saved) { return loadEncoder(saved.shape()); })
                    .and_then([](const auto& encoder) {
                        return encoder->embed(
                            1, [](std::size_t) { return RgbImage{1, 1, {1, 2, 3}}; },
                            [](std::size_t, const Encoding&) { return Result<>(); }, {});
                    })
                    .has_value();
            }};
}

/// What the window and the exports do with a run.
void use(const Run& run, const std::optional<StoredAudit>& audit, const Scratch& folder)
{
    const Ranking ranking = Ranking::of(run);
    summaryOf({run, run.marks, {"/srv"}}, {});
    resumed(run, run.training.stop.step, Onward::RunOn, run.marks);
    estimatedRoc(run);
    std::ignore = writeScores(folder.path("absent/scores.csv"), {run, run.marks, {"/srv"}});
    std::ignore = applyModel(run.model, Matrix::zeros(1, 64), Device::Cpu);
    for (qsizetype round = 0; round < run.history.rounds().size(); ++round) {
        for (const ImageIndex image :
             run.history.added(round, Label::Positive) + run.history.flipped(round)) {
            std::ignore = run.images.at(image);
            run.history.joined(image);
            run.history.chain(image);
        }
    }
    if (run.isDrift()) {
        slicesByFolder(run, {});
        slicesByDate(run, {});
    }
    if (audit) {
        const AuditSample sample = AuditSample::of(audit->plan, run.images);
        Labels answers;
        for (const ItemId item : sample.checks) {
            answers[item] = answers.size() % 2 == 0 ? Label::Positive : Label::Negative;
        }
        if (const auto images = sample.measure(ranking, answers); !images.empty()) {
            auditFigures(images, run.threshold);
        }
    }
}

/// An input's first byte chooses one value in a project, and the rest takes its place.
FuzzTarget project()
{
    const auto folder = std::make_shared<Scratch>();
    Project opened = Project::open(folder->write("p.kindred", fixture("project.kindred"))).value();
    opened.setAudit(TaskId::Drift, {1, {{{0, 1, 2}, {3, 4}}, {1, 4, 2}}}).value();
    const auto database = std::make_shared<Database>(opened.path());
    database->run("PRAGMA synchronous = OFF");
    QStringList updates;
    QByteArrayList seeds;
    for (const auto& [table, column] : {std::pair{"runs", "summary"},
                                        {"runs", "model"},
                                        {"run_parts", "items"},
                                        {"audits", "plan"}}) {
        QSqlQuery rows = database->run(
            QString("SELECT rowid, %2 FROM %1 WHERE length(%2) < 9000").arg(table, column));
        while (rows.next()) {
            updates << QString("UPDATE %1 SET %2 = ? WHERE rowid = %3")
                           .arg(table, column, rows.value(0).toString());
            seeds << static_cast<char>(seeds.size()) + rows.value(1).toByteArray();
        }
    }
    return {seeds, [=](const QByteArray& bytes) {
                const qsizetype place =
                    bytes.isEmpty() ? 0 : static_cast<uchar>(bytes[0]) % seeds.size();
                database->run(updates[place], {QByteArray("") + bytes.mid(1)});
                const auto audit = opened.audit(TaskId::Drift);
                bool whole = audit.has_value();
                for (const qint64 id : {1, 2}) {
                    const auto run = opened.run(id);
                    whole = whole && run;
                    if (run) {
                        use(*run, audit.value_or(std::nullopt), *folder);
                    }
                }
                database->run(updates[place], {seeds[place].mid(1)});
                return whole;
            }};
}

/// An input is 16 bytes of a segment's keys, and then its records.
FuzzTarget cache()
{
    const auto folder = std::make_shared<Scratch>();
    const QByteArrayList keys{contentHash("a").toByteArray(), contentHash("b").toByteArray()};
    RecordStore store(folder->path("sound"), 4);
    for (const QByteArray& key : keys) {
        store.add(key, "four").value();
    }
    const QStringList files = QDir(store.folder()).entryList(QDir::Files);
    return {{folder->read("sound/" + files[0]) + folder->read("sound/" + files[1])},
            [=](const QByteArray& bytes) {
                put(*folder, "a.keys", bytes.left(16));
                put(*folder, "a.records", bytes.mid(16));
                RecordStore read(folder->path(), 4);
                read.refresh();
                return std::ranges::count_if(keys, [&](const QByteArray& key) {
                           const char* value = read.find(key);
                           return value != nullptr && QByteArrayView(value, 4) == "four";
                       }) > 0;
            }};
}

} // namespace

const std::map<QString, FuzzTarget (*)()>& fuzzTargets()
{
    static const std::map<QString, FuzzTarget (*)()> all{{"cache", cache},     {"jpeg", jpeg},
                                                         {"list", list},       {"model", model},
                                                         {"project", project}, {"typed", typed}};
    return all;
}

} // namespace kindred::test
