#include "project/runformat.h"

#include "results/storednames.h"

#include <QCborArray>
#include <QCborMap>
#include <QCborValue>
#include <QJsonArray>
#include <QJsonDocument>
#include <Qt>

#include <array>
#include <cstring>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

template <typename Enum>
Enum enumFrom(std::span<const char* const> names, const QJsonValue& name)
{
    const auto found = std::ranges::find(
        names, name.toString(), [](const char* known) { return QLatin1StringView(known); });
    return static_cast<Enum>(found == names.end() ? 0 : found - names.begin());
}

template <typename Numbers>
QJsonArray toArray(const Numbers& numbers)
{
    QJsonArray array;
    for (const double number : numbers) {
        array << number;
    }
    return array;
}

template <typename Numbers>
Numbers numbersFrom(const QJsonValue& array)
{
    Numbers numbers;
    for (const auto& number : array.toArray()) {
        numbers.push_back(static_cast<Numbers::value_type>(number.toDouble()));
    }
    return numbers;
}

QJsonObject toJson(const Settings& settings)
{
    QJsonObject json;
    for (const auto& [name, value] : settings) {
        json[QString::fromStdString(name)] = QString::fromStdString(value);
    }
    return json;
}

Settings optionsFrom(const QJsonValue& json)
{
    Settings settings;
    for (const QString& name : json.toObject().keys()) {
        settings[name.toStdString()] = json[name].toString().toStdString();
    }
    return settings;
}

QJsonObject toJson(const Series& series)
{
    return {{u"name"_s, series.name},
            {u"steps"_s, toArray(series.steps)},
            {u"values"_s, toArray(series.values)}};
}

Series seriesFrom(const QJsonValue& json)
{
    return {json["name"_L1].toString(), numbersFrom<QList<double>>(json["steps"_L1]),
            numbersFrom<QList<double>>(json["values"_L1])};
}

QJsonArray toJson(const Prior& prior)
{
    return {prior.value, prior.low, prior.high, nameOf(prior.source)};
}

Prior priorFrom(const QJsonValue& json)
{
    return {json[0].toDouble(), json[1].toDouble(), json[2].toDouble(),
            enumFrom<Prior::Source>(kPriorSources, json[3])};
}

QJsonObject toJson(const DriftResult& shift)
{
    const SetSize& pool = shift.verdict.pool;
    const SetSize& reference = shift.verdict.reference;
    QJsonArray groups;
    for (const QStringList& words : shift.groups) {
        groups.append(QJsonArray::fromStringList(words));
    }
    return {{u"verdict"_s, nameOf(shift.verdict.answer)},
            {u"p_value"_s, shift.verdict.pValue},
            {u"share"_s, toJson(shift.verdict.share)},
            {u"near_copies"_s, qint64{shift.verdict.nearCopies}},
            {u"cause"_s, nameOf(shift.verdict.cause)},
            {u"frozen"_s, qint64{shift.verdict.frozen}},
            {u"sizes"_s, QJsonArray{qint64{pool.images}, qint64{pool.groups},
                                    qint64{reference.images}, qint64{reference.groups}}},
            {u"tested"_s, shift.tested},
            {u"in_both"_s, shift.inBoth},
            {u"duplicates"_s, shift.duplicates},
            {u"groups"_s, groups}};
}

DriftResult shiftFrom(const QJsonValue& json)
{
    DriftResult shift{{enumFrom<Verdict::Answer>(kAnswers, json["verdict"_L1]),
                       json["p_value"_L1].toDouble(), priorFrom(json["share"_L1]),
                       json["near_copies"_L1].toInteger()},
                      json["in_both"_L1].toInteger(),
                      json["duplicates"_L1].toInteger()};
    shift.tested = json["tested"_L1].toBool(true);
    shift.verdict.cause = enumFrom<Verdict::Cause>(kCauses, json["cause"_L1]);
    shift.verdict.frozen = json["frozen"_L1].toInteger();
    const QJsonValue sizes = json["sizes"_L1];
    shift.verdict.pool = {sizes[0].toInteger(), sizes[1].toInteger()};
    shift.verdict.reference = {sizes[2].toInteger(), sizes[3].toInteger()};
    for (const auto& words : json["groups"_L1].toArray()) {
        shift.groups << words.toVariant().toStringList();
    }
    return shift;
}

QJsonObject toJson(const RocBand& band)
{
    return {{u"fpr"_s, toArray(band.roc.falsePositiveRate)},
            {u"tpr"_s, toArray(band.roc.truePositiveRate)},
            {u"tpr_low"_s, toArray(band.low)},
            {u"tpr_high"_s, toArray(band.high)},
            {u"auc"_s, QJsonArray{band.roc.auc, band.aucLow, band.aucHigh}}};
}

/// Empty unless its curves are there, and of one length.
std::optional<RocBand> bandFrom(const QJsonValue& json)
{
    const auto curve = [&](QLatin1StringView key) {
        return numbersFrom<std::vector<double>>(json[key]);
    };
    const QJsonValue auc = json["auc"_L1];
    const RocBand band{{curve("fpr"_L1), curve("tpr"_L1), auc[0].toDouble()},
                       curve("tpr_low"_L1),
                       curve("tpr_high"_L1),
                       auc[1].toDouble(),
                       auc[2].toDouble()};
    const std::size_t size = band.low.size();
    const bool whole = size > 0 && band.high.size() == size &&
                       band.roc.truePositiveRate.size() == size &&
                       band.roc.falsePositiveRate.size() == size;
    return whole ? std::optional(band) : std::nullopt;
}

QJsonObject toJson(const Cut& cut)
{
    return {{u"finding"_s, nameOf(cut.finding)},
            {u"answers"_s, qint64{cut.answers}},
            {u"calibrated"_s, cut.calibrated},
            {u"expected_loss"_s, cut.expectedLoss},
            {u"questions"_s, toArray(cut.questions)},
            {u"roc"_s, cut.roc ? toJson(*cut.roc) : QJsonValue()}};
}

Cut cutFrom(const QJsonValue& json)
{
    return {enumFrom<Cut::Finding>(kFindings, json["finding"_L1]),
            json["answers"_L1].toInteger(),
            json["calibrated"_L1].toBool(),
            json["expected_loss"_L1].toDouble(),
            numbersFrom<std::vector<double>>(json["questions"_L1]),
            bandFrom(json["roc"_L1])};
}

QJsonObject toJson(const SortResult& sort)
{
    QJsonArray classes;
    for (const ClassResult& one : sort.classes) {
        classes << QJsonObject{
            {u"name"_s, one.name},           {u"picks"_s, one.pickCount},
            {u"threshold"_s, one.threshold}, {u"own_threshold"_s, one.ownThreshold},
            {u"prior"_s, toJson(one.prior)}, {u"cut"_s, one.cut ? toJson(*one.cut) : QJsonValue()}};
    }
    return {{u"classes"_s, classes}, {u"overlap"_s, sort.overlap}};
}

SortResult sortFrom(const QJsonValue& json)
{
    SortResult sort{.overlap = json["overlap"_L1].toBool()};
    for (const QJsonValue one : json["classes"_L1].toArray()) {
        const QJsonValue cut = one["cut"_L1];
        sort.classes << ClassResult{one["name"_L1].toString(),
                                    one["picks"_L1].toInteger(),
                                    one["threshold"_L1].toDouble(),
                                    one["own_threshold"_L1].toDouble(),
                                    priorFrom(one["prior"_L1]),
                                    cut.isObject() ? std::optional(cutFrom(cut)) : std::nullopt};
    }
    return sort;
}

QCborArray toCbor(const Matrix& matrix)
{
    return {qint64{matrix.rows}, qint64{matrix.cols},
            QByteArrayView(std::as_bytes(std::span(matrix.values))).toByteArray()};
}

Matrix matrixFrom(const QCborValue& cbor)
{
    return matrixFromBytes(cbor[0].toInteger(), cbor[1].toInteger(), cbor[2].toByteArray());
}

QCborArray toCbor(const Model& model)
{
    QCborArray layers;
    for (const Layer& layer : model) {
        layers << QCborArray{std::to_underlying(layer.kind), layer.parts, toCbor(layer.weight),
                             toCbor(layer.bias)};
    }
    return layers;
}

Model modelFrom(const QCborValue& cbor)
{
    Model model;
    for (const QCborValue layer : cbor.toArray()) {
        model.push_back({static_cast<Layer::Kind>(layer[0].toInteger()),
                         static_cast<int>(layer[1].toInteger()), matrixFrom(layer[2]),
                         matrixFrom(layer[3])});
    }
    return model;
}

QJsonValue toJson(const std::optional<Applied>& applied)
{
    return applied ? QJsonObject{{u"model"_s, applied->model}, {u"model_id"_s, applied->modelId}}
                   : QJsonValue();
}

} // namespace

QString settingFor(TaskId taskId)
{
    if (taskId == TaskId::Sort) {
        return u"sort"_s;
    }
    return nameOf(taskOf(taskId)) + (taskId == TaskId::FirstConcept || taskId == TaskId::Drift
                                         ? QString()
                                         : QString::number(std::to_underlying(taskId)));
}

QString referenceSetting(TaskId taskId)
{
    return u"reference"_s +
           (taskId == TaskId::Drift ? QString() : QString::number(std::to_underlying(taskId)));
}

QString truthSetting(TaskId taskId)
{
    return settingFor(taskId) + u"_truth"_s;
}

QJsonObject toJson(const RunSettings& settings)
{
    QJsonObject json{{u"method"_s, settings.method},
                     {u"options"_s, toJson(settings.options)},
                     {u"encoder"_s, settings.encoder.name},
                     {u"encoder_options"_s, toJson(settings.encoder.settings)},
                     {u"device"_s, QString::fromUtf8(nameOf(settings.encoder.device))},
                     {u"prior"_s, settings.prior ? QJsonValue(*settings.prior) : QJsonValue()},
                     {u"seed"_s, static_cast<qint64>(settings.seed)}};
    const QJsonObject preparation = settings.encoder.preparation.toJson();
    for (const QString& key : preparation.keys()) {
        json[key] = preparation[key];
    }
    // Defaults are left out, since the text names a network's checkpoint.
    if (settings.groupBy != RunSettings().groupBy) {
        json[u"group_by"_s] = settings.groupBy;
    }
    if (settings.encoder.isImported()) {
        QJsonArray files;
        for (const auto& [path, root] : settings.encoder.featureFiles) {
            files.append(QJsonArray{path, root});
        }
        json[u"feature_files"_s] = files;
    }
    if (settings.encoder.detail != Detail::Auto) {
        json[u"detail"_s] = nameOf(settings.encoder.detail);
    }
    if (!settings.words.isEmpty()) {
        json[u"words"_s] = settings.words;
    }
    if (!settings.detections.isEmpty()) {
        json[u"detections"_s] = settings.detections;
    }
    if (settings.falseFlags != kDefaultFalseFlags) {
        json[u"false_flags"_s] = settings.falseFlags;
    }
    return json;
}

RunSettings settingsFrom(const QJsonObject& json, Task task)
{
    RunSettings settings = RunSettings::defaults(task);
    settings.method = json["method"_L1].toString(settings.method);
    settings.options = optionsFrom(json["options"_L1]);
    settings.encoder = {
        json["encoder"_L1].toString(settings.encoder.name), optionsFrom(json["encoder_options"_L1]),
        json["device"_L1] == "cuda"_L1 ? Device::Cuda : Device::Cpu, Preparation::from(json)};
    for (const QJsonValue file : json["feature_files"_L1].toArray()) {
        settings.encoder.featureFiles << FeatureFile{file[0].toString(), file[1].toString()};
    }
    settings.encoder.detail = detailNamed(json["detail"_L1].toString()).value_or(Detail::Auto);
    if (json["prior"_L1].isDouble()) {
        settings.prior = json["prior"_L1].toDouble();
    }
    settings.words = json["words"_L1].toString();
    settings.detections = json["detections"_L1].toString();
    settings.seed = json["seed"_L1].toInteger();
    settings.groupBy = json["group_by"_L1].toString(settings.groupBy);
    settings.falseFlags =
        std::clamp(json["false_flags"_L1].toDouble(kDefaultFalseFlags), 0.0, kMaxFalseFlags);
    return settings;
}

QByteArray encodeSummary(const RunSummary& run)
{
    QJsonArray losses;
    for (const Series& series : run.training.losses) {
        losses << toJson(series);
    }
    QJsonObject json{{u"name"_s, run.name},
                     {u"started"_s, run.started.toUTC().toString(Qt::ISODate)},
                     {u"settings"_s, toJson(run.settings)},
                     {u"features"_s, run.featureKey.text()},
                     {u"detail"_s, nameOf(run.detail)},
                     {u"task"_s, nameOf(run.settings.task)},
                     {u"question"_s, std::to_underlying(run.taskId)},
                     {u"negatives"_s, run.negativeCount},
                     {u"picks"_s, run.pickCount},
                     {u"pool"_s, run.poolFolder},
                     {u"sources"_s, QJsonArray::fromStringList(run.sources)},
                     {u"applied"_s, toJson(run.applied)},
                     {u"prior"_s, toJson(run.prior)},
                     {u"shift"_s, run.isDrift() ? toJson(run.driftResult()) : QJsonValue()},
                     {u"stop_step"_s, run.training.stop.step},
                     {u"stop_reason"_s, QString::fromStdString(run.training.stop.reason)},
                     {u"ending"_s, nameOf(run.training.ending)},
                     {u"warnings"_s, QJsonArray::fromStringList(run.warnings)},
                     {u"warning_codes"_s, QJsonArray::fromStringList(run.warningCodes)},
                     {u"own_threshold"_s, run.ownThreshold},
                     {u"cut"_s, run.cut() ? toJson(*run.cut()) : QJsonValue()},
                     {u"grouping"_s, QJsonArray{run.grouping.by, run.grouping.picksBy,
                                                run.grouping.poolGroups, run.grouping.pickGroups}},
                     {u"held_back"_s, run.isDrift() ? 0 : run.findResult().heldBack},
                     {u"last_step"_s, run.training.lastStep},
                     {u"losses"_s, losses},
                     {u"held_out_ranks"_s, toArray(run.training.heldOutRanks)},
                     {u"pending"_s, run.pending},
                     {u"pool_sample"_s, run.training.poolSample},
                     {u"reference_sample"_s, run.training.referenceSample},
                     {u"approximate"_s, run.training.approximate},
                     {u"embedded"_s, run.embedded},
                     {u"seconds"_s, run.seconds},
                     {u"training_seconds"_s, run.training.seconds}};
    if (run.taskId == TaskId::Sort) {
        json[u"sort"_s] = toJson(run.sort);
    }
    for (const auto& [name, series] : run.training.curves.asKeyValueRange()) {
        json[name] = toJson(series);
    }
    return QJsonDocument(json).toJson(QJsonDocument::Compact);
}

RunSummary decodeSummary(const QByteArray& json)
{
    const QJsonDocument summary = QJsonDocument::fromJson(json);
    RunSummary run;
    run.name = summary["name"_L1].toString();
    run.started = QDateTime::fromString(summary["started"_L1].toString(), Qt::ISODate);
    run.settings =
        settingsFrom(summary["settings"_L1].toObject(), enumFrom<Task>(kTasks, summary["task"_L1]));
    run.taskId = static_cast<TaskId>(summary["question"_L1].toInt());
    run.negativeCount = summary["negatives"_L1].toInteger();
    run.featureKey = FeatureKey::parse(summary["features"_L1].toString());
    run.detail = enumFrom<DetailOutcome>(kDetailOutcomes, summary["detail"_L1]);
    run.pickCount = summary["picks"_L1].toInteger();
    run.poolFolder = summary["pool"_L1].toString();
    run.sources = summary["sources"_L1].toVariant().toStringList();
    if (const QJsonValue applied = summary["applied"_L1]; applied.isObject()) {
        run.applied = {applied["model"_L1].toString(), applied["model_id"_L1].toString()};
    }
    run.prior = priorFrom(summary["prior"_L1]);
    if (summary["shift"_L1].isObject()) {
        run.result = shiftFrom(summary["shift"_L1]);
    } else {
        const QJsonValue cut = summary["cut"_L1];
        run.result = FindResult{cut.isObject() ? std::optional(cutFrom(cut)) : std::nullopt,
                                summary["held_back"_L1].toInteger()};
    }
    run.sort = sortFrom(summary["sort"_L1]);
    run.training.stop = {summary["stop_step"_L1].toInt(),
                         summary["stop_reason"_L1].toString().toStdString()};
    run.training.ending = enumFrom<Ending>(kEndings, summary["ending"_L1]);
    run.warnings = summary["warnings"_L1].toVariant().toStringList();
    run.warningCodes = summary["warning_codes"_L1].toVariant().toStringList();
    run.warningCodes.resize(run.warnings.size(), u"other"_s);
    run.ownThreshold = summary["own_threshold"_L1].toDouble(run.ownThreshold);

    const QJsonValue grouping = summary["grouping"_L1];
    run.grouping = {grouping[0].toString(), grouping[1].toString(), grouping[2].toInteger(),
                    grouping[3].toInteger()};

    run.training.lastStep = summary["last_step"_L1].toInt();
    for (const QString& name : summary.object().keys()) {
        if (summary[name]["steps"_L1].isArray()) {
            run.training.curves[name] = seriesFrom(summary[name]);
        }
    }
    for (const auto& series : summary["losses"_L1].toArray()) {
        run.training.losses << seriesFrom(series);
    }

    run.training.heldOutRanks = numbersFrom<std::vector<float>>(summary["held_out_ranks"_L1]);
    run.pending = summary["pending"_L1].toInteger();
    run.training.poolSample = summary["pool_sample"_L1].toInteger();
    run.training.referenceSample = summary["reference_sample"_L1].toInteger();
    run.training.approximate = summary["approximate"_L1].toBool();
    run.embedded = summary["embedded"_L1].toInteger();
    run.seconds = summary["seconds"_L1].toDouble();
    run.training.seconds = summary["training_seconds"_L1].toDouble();
    return run;
}

Matrix matrixFromBytes(qint64 rows, qint64 cols, QByteArrayView bytes)
{
    Matrix matrix{rows, cols, std::vector<float>(bytes.size() / sizeof(float))};
    std::copy_n(bytes.begin(), matrix.values.size() * sizeof(float),
                reinterpret_cast<char*>(matrix.values.data()));
    const qint64 count = std::ssize(matrix.values);
    return cols > 0 && count % cols == 0 && count / cols == rows ? matrix : Matrix();
}

QByteArray encodeModels(const RunScores& run)
{
    const PatchModel& patches = run.patchModel;
    const QCborValue cbor = patches.empty()
                                ? QCborValue(toCbor(run.model))
                                : QCborMap{{u"head"_s, toCbor(run.model)},
                                           {u"patch"_s, toCbor(patches.layers)},
                                           {u"top"_s, patches.top},
                                           {u"join"_s, toCbor(patches.join)},
                                           {u"reference"_s, toCbor(patches.ofReference)}};
    return cbor.toCbor();
}

void decodeModels(const QByteArray& cbor, RunScores& run)
{
    const QCborValue models = QCborValue::fromCbor(cbor);
    run.model = modelFrom(models.isMap() ? models["head"_L1] : models);
    if (models.isMap()) {
        run.patchModel = {modelFrom(models["patch"_L1]),
                          static_cast<int>(models["top"_L1].toInteger()),
                          modelFrom(models["join"_L1]), matrixFrom(models["reference"_L1])};
    }
}

QString encodeBoxes(const QList<Box>& boxes)
{
    QJsonArray json;
    for (const auto& [left, top, right, bottom, wanted] : boxes) {
        json.append(QJsonArray{left, top, right, bottom, wanted});
    }
    return boxes.isEmpty() ? QString()
                           : QString::fromUtf8(QJsonDocument(json).toJson(QJsonDocument::Compact));
}

QList<Box> decodeBoxes(const QString& json)
{
    QList<Box> boxes;
    for (const QJsonValue box : QJsonDocument::fromJson(json.toUtf8()).array()) {
        const auto edge = [&](int index) {
            return static_cast<float>(std::clamp(box[index].toDouble(), 0.0, 1.0));
        };
        boxes << Box{edge(0), edge(1), edge(2), edge(3), box[4].toBool()};
    }
    return boxes;
}

} // namespace kindred
