#include "bench/benchmarks.h"

#include "base/errors.h"
#include "bench/driftsets.h"
#include "compute/metrics/metrics.h"
#include "compute/training/train.h"
#include "features/embedder.h"
#include "methods/methodregistry.h"
#include "platform/locations.h"

#include <QJsonArray>

#include <numeric>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr int kSeeds = 5;
constexpr int kLastBlock = 12;

struct Column {
    QString key;
    QString method;
    Settings options{};
    int block = 6;
    /// It is told every label of the pool.
    bool toldTheTruth = false;
};

struct Row {
    QString name;
    ShiftKind shift;
    std::vector<double> shares;
};

/// Means over the seeds, in points.
struct Cell {
    double auroc = 0;
    double fpr95 = 0;
    /// Of the shifted bank, or else of the images with the highest scores, as many as are shifted.
    double purity = 0;
    double share = 0;
    int caught = 0;
    int rangeHoldsShare = 0;
    /// Runs in which the spectral entropy fell at some round.
    int entropyFell = 0;
};

std::vector<Column> allColumns()
{
    const QString spuna = u"spuna"_s;
    return {{u"default"_s, spuna},
            {u"paper"_s, spuna, {{"recipe", "paper"}}},
            {u"paper_banks"_s, spuna, {{"recipe", "paper"}, {"distill", "no"}}},
            {u"knn"_s, u"knn"_s},
            {u"distpu"_s, u"distpu"_s},
            {u"discriminant"_s, u"discriminant"_s},
            {u"setaware"_s, u"setaware"_s},
            {u"dcpu"_s, u"dcpu"_s},
            {u"lagam"_s, u"lagam"_s},
            {u"react"_s, u"react"_s, {}, kLastBlock},
            {u"ash"_s, u"ash"_s, {}, kLastBlock},
            {u"vim"_s, u"vim"_s, {}, kLastBlock},
            {u"true_labels"_s, spuna, {{"recipe", "paper"}}, 6, true},
            {u"block11"_s, spuna, {}, 11}};
}

double purityOf(const Trained& trained, const std::vector<std::pair<int, Join>>& joins,
                const std::vector<Label>& truth)
{
    std::vector<std::int64_t> chosen;
    for (const auto& [step, join] : joins) {
        if (join.side == Label::Positive && step <= trained.step.stop->step) {
            chosen.push_back(join.row);
        }
    }
    if (joins.empty()) {
        chosen.resize(truth.size());
        std::ranges::iota(chosen, 0);
        std::ranges::sort(chosen, std::greater(),
                          [&](auto row) { return trained.step.logits[row]; });
        chosen.resize(std::ranges::count(truth, Label::Positive));
    }
    const auto right =
        std::ranges::count(chosen, Label::Positive, [&](auto row) { return truth[row]; });
    return static_cast<double>(right) / static_cast<double>(chosen.size());
}

Result<> addTrial(const Method& method, const Column& column, const DriftSet& set, double share,
                  std::uint64_t seed, const Job& job, Cell& cell)
{
    const DriftCase drawn = drawCase(set, share, seed);
    TrainingInput input{
        .pool = drawn.pool, .positives = drawn.reference, .seed = seed, .task = Task::Drift};
    if (readsClassifier(method)) {
        TRY_ASSIGN(const ResolvedEncoder encoder, resolveEncoder({kClassifierEncoder}, job));
        TRY_ASSIGN(input.classifier, loadClassifier(&encoder));
    }
    for (std::int64_t row = 0; column.toldTheTruth && row < drawn.pool.rows; ++row) {
        input.steering.corrections.push_back({row, drawn.poolTruth[row]});
    }
    std::vector<std::pair<int, Join>> joins;
    std::vector<double> entropies;
    const auto trained = train(method, *Options::parse(method.info().options, column.options),
                               input, job.stop, [&](const Trained& soFar) {
                                   entropies.push_back(soFar.step.spectralEntropy.value_or(0));
                                   for (const Join& join : soFar.step.joins) {
                                       joins.emplace_back(soFar.step.index, join);
                                   }
                               });
    if (!trained || job.stop.stop_requested()) {
        return trained ? stopped() : passOn(trained);
    }
    TRY_ASSIGN(const Matrix& f, applyModel(trained->step.model, drawn.heldOut, Device::Cpu));
    const Roc roc = measure(f.values, drawn.heldOutTruth, 0.5)->roc;
    const Prior& estimate = trained->verdict->share;
    cell.auroc += 100 * roc.auc / kSeeds;
    cell.fpr95 += 100 * falseRateAt(roc, 0.95) / kSeeds;
    cell.purity += 100 * purityOf(*trained, joins, drawn.poolTruth) / kSeeds;
    cell.share += 100 * estimate.value / kSeeds;
    cell.entropyFell += std::ranges::is_sorted(entropies) ? 0 : 1;
    cell.caught += trained->verdict->drift() ? 1 : 0;
    cell.rangeHoldsShare += estimate.low <= share && share <= estimate.high ? 1 : 0;
    return {};
}

/// One table for each measure, and the rows as JSON.
class Tables {
public:
    explicit Tables(std::vector<Column> columns) : m_columns(std::move(columns)) {}

    const std::vector<Column>& columns() const { return m_columns; }

    void add(const QString& name, double share, const std::vector<Cell>& cells)
    {
        const QString head = QString::asprintf("\n%-15s %3.0f%%", qPrintable(name), 100 * share);
        QJsonObject json{{u"case"_s, name}, {u"shifted"_s, share}};
        for (QString& table : m_tables) {
            table += head;
        }
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const Cell& cell = cells[i];
            const QString key = columns()[i].key;
            const std::array values{cell.auroc, cell.fpr95, cell.purity};
            for (std::size_t table = 0; table < values.size(); ++table) {
                m_tables.at(table) +=
                    u"%1"_s.arg(values.at(table), widthOf(key), 'f', table == 0 ? 2 : 1);
            }
            json[key] = QJsonObject{{u"auroc"_s, cell.auroc},
                                    {u"fpr95"_s, cell.fpr95},
                                    {u"purity"_s, cell.purity},
                                    {u"share"_s, cell.share / 100},
                                    {u"caught"_s, cell.caught},
                                    {u"entropy_fell"_s, cell.entropyFell},
                                    {u"range_holds_share"_s, cell.rangeHoldsShare}};
        }
        const auto runs = [](int count) {
            return u"%1 of %2"_s.arg(count).arg(kSeeds).rightJustified(14);
        };
        m_tables.back() += QString::asprintf("%7.1f%%", cells[0].share) +
                           runs(cells[0].rangeHoldsShare) + runs(cells[0].caught) +
                           runs(cells[0].entropyFell);
        m_rows << json;
    }

    BenchReport report() const
    {
        QString names;
        for (const Column& column : columns()) {
            names += column.key.rightJustified(widthOf(column.key));
        }
        const auto title = [](const QString& text) { return u"\n\n"_s + text.leftJustified(20); };
        return {
            u"1,000 reference and 1,000 pool images, mean of 5 seeds. AUROC and FPR95 are on 1,000 "
            "held-out images."_s +
                title(u"AUROC"_s) + names + m_tables[0] + title(u"FPR95"_s) + names + m_tables[1] +
                title(u"Purity"_s) + names + m_tables[2] + title(m_columns.front().key) +
                u"   share      in range   drift found  entropy fell"_s + m_tables[3],
            {{u"seeds"_s, kSeeds}, {u"cases"_s, m_rows}}};
    }

private:
    static int widthOf(const QString& key) { return std::max(8, static_cast<int>(key.size()) + 2); }

    std::vector<Column> m_columns;
    std::array<QString, 4> m_tables;
    QJsonArray m_rows;
};

Result<> addRows(const Row& row, const MethodRegistry& methods, const Job& job, Tables& tables)
{
    std::map<int, DriftSet> sets;
    for (const Column& column : tables.columns()) {
        if (!sets.contains(column.block)) {
            TRY_ASSIGN(sets[column.block], driftSet(row.shift, column.block, job));
        }
    }
    for (const double share : row.shares) {
        std::vector<Cell> cells;
        for (const Column& column : tables.columns()) {
            job.report({u"%1, %2%: %3"_s.arg(row.name).arg(100 * share).arg(column.key)});
            Cell& cell = cells.emplace_back();
            for (std::uint64_t seed = 0; seed < kSeeds; ++seed) {
                TRY_ASSIGN(const auto& method, methods.find(column.method));
                TRY(addTrial(*method, column, sets[column.block], share, seed, job, cell));
            }
        }
        tables.add(row.name, share, cells);
    }
    return {};
}

} // namespace

Result<BenchReport> benchDriftScores(const PaperOptions& options, const Job& job)
{
    if (options.seeds || options.validate || !options.settings.empty() ||
        !options.plots.isEmpty()) {
        return usageError("Of the tables' options, drift-scores takes only --method.");
    }
    std::vector<Column> columns = allColumns();
    std::erase_if(columns, [&](const Column& column) {
        return !options.method.isEmpty() && column.method != options.method;
    });
    if (columns.empty()) {
        return misuse("This benchmark does not run the method \"%1\".", options.method);
    }
    const MethodRegistry methods(pluginFolders());
    const std::vector shares{0.05, 0.25, 0.5, 0.75};
    Tables tables(columns);
    for (const Row& row : {Row{u"EuroSAT mixed"_s, ShiftKind::Mixed, shares},
                           Row{u"EuroSAT blur"_s, ShiftKind::FaintBlur, {0.5}},
                           Row{u"EuroSAT strong"_s, ShiftKind::Strong, {0.5}},
                           Row{u"CIFAKE"_s, ShiftKind::Generated, shares}}) {
        TRY(addRows(row, methods, job, tables));
    }
    return tables.report();
}

} // namespace kindred
