#include "support/clouds.h"
#include "support/suite.h"

#include "compute/metrics/metrics.h"
#include "compute/ordering.h"
#include "compute/training/train.h"
#include "methods/methodregistry.h"
#include "platform/locations.h"

#include <numeric>

namespace kindred::test {

/// What training does past a size: samples, and approximate neighbors.
class LargePoolTest : public QObject {
    Q_OBJECT

    static constexpr int kSize = 6000;

    /// A fifth of the rows, spread over all of Drift's five folds.
    static bool isShifted(std::int64_t row) { return row % 5 == row / 5 % 5; }

    /// Some rows of the pool are shifted. Find's examples are too, and Drift's are not.
    static TrainingInput inputFor(Task task)
    {
        std::mt19937 random(3);
        Matrix pool;
        while (pool.rows < kSize) {
            pool.append(cloud(random, 1, isShifted(pool.rows) ? 1 : 0, 4).values);
        }
        return {.pool = pool,
                .positives = task == Task::Find ? cloud(random, 30, 30, 4) : cloud(random, 2000),
                .task = task};
    }

    static double aucOf(const Trained& trained)
    {
        std::vector<Label> truth(kSize);
        for (int row = 0; row < kSize; ++row) {
            truth[row] = isShifted(row) ? Label::Positive : Label::Negative;
        }
        return measure(trained.step.logits, truth, 0.5).value().roc.auc;
    }

    Trained run(const QString& name, const TrainingInput& input,
                const std::function<void(const Trained&)>& watch = {}) const
    {
        const auto method = m_methods.find(name).value();
        return train(*method, Options::parse(method->info().options, {}).value(), input, {}, watch)
            .value();
    }

    MethodRegistry m_methods{pluginFolders()};

private Q_SLOTS:
    void orderMatchesAStableSort()
    {
        std::mt19937 random(1);
        const std::array kinds{-INFINITY, -2.5F, -0.0F, 0.0F, 1e-40F, 3.F, INFINITY, NAN};
        std::vector<float> values(200);
        std::ranges::generate(values, [&] { return kinds.at(random() % kinds.size()); });
        std::vector<std::int64_t> expected(values.size());
        std::ranges::iota(expected, 0);
        std::ranges::stable_sort(expected, {}, [&](std::int64_t i) {
            return std::isnan(values[i]) ? std::pair(1, 0.F) : std::pair(0, -values[i]);
        });
        QCOMPARE(highestFirst(values), expected);
        expected.resize(70);
        QCOMPARE(highestFirst(values, 70), expected);
    }

    void approximateSearchCostsLittleAndIsDeclared()
    {
        for (const auto& [task, method] :
             {std::pair{Task::Drift, "spuna"}, {Task::Find, "distpu"}}) {
            TrainingInput input = inputFor(task);
            const Trained exact = run(method, input);
            input.search = Search::Approximate;
            const Trained approximate = run(method, input);
            QCOMPARE(exact.step.search, Search::Exact);
            QCOMPARE(approximate.step.search, Search::Approximate);
            QCOMPARE_GT(aucOf(exact), 0.9);
            QCOMPARE_GT(aucOf(approximate), aucOf(exact) - 0.005);
        }
        TrainingInput input = inputFor(Task::Find);
        input.search = Search::Approximate;
        QCOMPARE(run("similarity", input).step.search, Search::Exact);
    }

    void aSampleTeachesAndTheModelScoresAll()
    {
        for (const auto& [task, method] :
             {std::pair{Task::Drift, "spuna"}, {Task::Find, "distpu"}}) {
            TrainingInput input = inputFor(task);
            input.mostLearned = 1500;
            const Trained trained = run(method, input, [](const Trained& soFar) {
                QCOMPARE(soFar.step.logits.size(), kSize);
                QVERIFY(!std::isnan(soFar.step.logits[1499]) &&
                        std::isnan(soFar.step.logits[1500]));
            });
            QCOMPARE(trained.learnedFrom, 1500);
            QCOMPARE(trained.examplesUsed, task == Task::Find ? 30 : 1500);
            QCOMPARE_GT(aucOf(trained), 0.9);
            const Matrix expected =
                applyModel(trained.step.model, input.pool.matrix(), Device::Cpu).value();
            COMPARE_NEAR(trained.step.logits.back(), expected.values.back(), 1e-4);
            if (task == Task::Drift) {
                COMPARE_NEAR(trained.verdict->share.value, 0.2, 0.05);
                QCOMPARE(trained.nearest.size(), kSize);
                for (int row = 0; row < kSize; ++row) {
                    QCOMPARE(trained.groups[row] >= 0, trained.step.logits[row] >= 0);
                }
            }
        }
    }

    void answersOutsideTheSampleAreHeeded()
    {
        TrainingInput input = inputFor(Task::Find);
        input.mostLearned = 1500;
        const Trained before = run("distpu", input);
        // Rejects the wanted ones that lie far along another axis.
        const Matrix pool = input.pool.matrix();
        for (int row = 3000; row < kSize; row += 5) {
            if (pool.row(row)[6] > 4) {
                input.steering.corrections.push_back({row, Label::Negative});
            }
        }
        const Trained after = run("distpu", input);
        double fall = 0;
        for (const Correction& correction : input.steering.corrections) {
            fall += before.step.logits[correction.row] - after.step.logits[correction.row];
        }
        QCOMPARE_GT(fall / static_cast<double>(input.steering.corrections.size()), 0.3);

        std::vector<Join> joins;
        run("spuna", input, [&](const Trained& soFar) {
            std::ranges::copy(soFar.step.joins, std::back_inserter(joins));
        });
        QVERIFY(std::ranges::contains(
            joins, Join{input.steering.corrections.back().row, Label::Negative}));
    }
};

KINDRED_SUITE(LargePoolTest)

} // namespace kindred::test

#include "largepooltest.moc"
