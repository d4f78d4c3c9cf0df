#include "support/clouds.h"
#include "support/files.h"
#include "support/suite.h"

#include "compute/metrics/metrics.h"
#include "compute/training/train.h"
#include "methods/methodregistry.h"
#include "pipeline/settingscheck.h"
#include "platform/locations.h"

namespace kindred::test {

/// Reports one step for each bias, with a model that adds it to the first feature.
class Scripted : public Method {
public:
    explicit Scripted(std::vector<float> biases) : m_biases(std::move(biases)) {}

    MethodInfo info() const override { return {}; }

    void fit(const Problem& problem, const Options&, const std::stop_token&,
             const Observer& observer) const override
    {
        Step step{.last = static_cast<int>(m_biases.size())};
        for (const float bias : m_biases) {
            Layer layer{.weight = Matrix::zeros(1, problem.pool->cols()), .bias = {1, 1, {bias}}};
            layer.weight.values[0] = 1;
            ++step.index;
            step.model = {layer};
            step.logits = applyModel(step.model, problem.pool->matrix(), Device::Cpu)->values;
            if (!observer(step)) {
                return;
            }
        }
    }

private:
    std::vector<float> m_biases;
};

class MethodsTest : public QObject {
    Q_OBJECT

    /// A fifth of the pool is shifted along a quiet axis, among loud ones that mislead similarity.
    static TrainingInput task(int picks, int poolSize = 600)
    {
        std::mt19937 random(5);
        TrainingInput input;
        input.positives = cloud(random, picks, picks);
        input.pool = cloud(random, poolSize, poolSize / 5);
        return input;
    }

    static Quality qualityOf(const Trained& trained)
    {
        std::vector<Label> truth(trained.step.logits.size(), Label::Negative);
        std::fill_n(truth.begin(), truth.size() / 5, Label::Positive);
        return measure(trained.step.logits, truth, 0.5).value();
    }

    Result<Trained> run(const QString& name, const TrainingInput& input,
                        const Settings& settings = {}) const
    {
        const auto method = m_methods.find(name).value();
        return train(*method, Options::parse(method->info().options, settings).value(), input);
    }

    MethodRegistry m_methods{pluginFolders()};

private Q_SLOTS:
    void anchoredBeatsSimilarityAndFindsThePrior()
    {
        const Trained anchored = run("distpu", task(30)).value();
        const Trained similarity = run("similarity", task(30)).value();
        QCOMPARE_GT(qualityOf(anchored).averagePrecision, 0.95);
        QCOMPARE_GT(qualityOf(anchored).averagePrecision,
                    qualityOf(similarity).averagePrecision + 0.03);
        QCOMPARE_LE(anchored.prior.low, 0.2);
        QCOMPARE_GE(anchored.prior.high, 0.2);
        COMPARE_NEAR(positiveRate(anchored.step.logits, 0.5), anchored.prior.value, 1.0 / 600);
        QCOMPARE(anchored.step.heldOutRanks.size(), 30U);
    }

    void steeredPicksAndNearCopiesAreNoSample()
    {
        TrainingInput input = task(8);
        const Trained fair = run("distpu", input).value();
        Matrix picks = input.positives.matrix();
        std::vector<float> frame(picks.row(0).begin(), picks.row(0).end());
        frame[0] += 0.05F;
        picks.append(frame);
        for (std::int64_t row = 0; row < 120; ++row) {
            if (fair.step.logits[row] > 3) {
                input.steered.insert(picks.rows);
                picks.append(input.pool.from(row, 1).matrix().values);
            }
        }
        input.positives = picks;
        QCOMPARE_GT(input.steered.size(), 8U);
        const Trained steered = run("distpu", input).value();
        COMPARE_NEAR(steered.prior.value, 0.2, 0.05);
        QCOMPARE(steered.step.heldOutRanks.size(), 8U);
        input.steered.clear();
        QCOMPARE_LT(run("distpu", input)->prior.value, steered.prior.value);
    }

    void paperRecipeLearns()
    {
        TrainingInput input = task(200);
        input.prior = 0.2;
        const Trained paper = run("distpu", input, {{"recipe", "paper"}, {"lr", "0.02"}}).value();
        QCOMPARE(paper.step.index, 120);
        QCOMPARE_GT(qualityOf(paper).f1, 0.85);
    }

    void spunaFindsFromPicks()
    {
        for (const char* distill : {"yes", "no"}) {
            const Trained trained = run("spuna", task(30), {{"distill", distill}}).value();
            QCOMPARE_GT(qualityOf(trained).averagePrecision, 0.9);
            COMPARE_NEAR(positiveRate(trained.step.logits, 0.5), 0.2, 0.04);
        }
    }

    void everyMethodServesDrift()
    {
        std::mt19937 random(2);
        const TrainingInput input{.pool = cloud(random, 600, 120, 12),
                                  .positives = cloud(random, 600),
                                  .task = Task::Drift};
        for (const auto& method : m_methods.methods()) {
            const QString name = QString::fromStdString(method->info().name);
            if (readsClassifier(*method)) {
                continue;
            }
            const Trained trained = run(name, input).value();
            QVERIFY2(qualityOf(trained).roc.auc > 0.8, qPrintable(name));
            // The rivals keep the cut that their loss gives them, and some use no prior at all.
            const double rate = positiveRate(trained.step.logits, 0.5);
            const bool rival = m_methods.fileOf(name).contains("rivals");
            QVERIFY2(rival ? rate > 0.05 && rate < 0.6 : std::abs(rate - 0.2) <= 0.04,
                     qPrintable(name));
        }
    }

    void theSeedDecides()
    {
        TrainingInput input = task(10);
        const auto first = run("distpu", input)->step.logits;
        QCOMPARE(run("distpu", input)->step.logits, first);
        input.seed = 1;
        QVERIFY(run("distpu", input)->step.logits != first);
    }

    void everyWeightOfTheObjectiveActs()
    {
        for (const std::string recipe : {"anchored", "paper"}) {
            const Settings brief{
                {"recipe", recipe}, {"steps", "20"}, {"warmup", "2"}, {"epochs", "3"}};
            const auto usual = run("distpu", task(10), brief)->step.logits;
            for (const char* name : {"mu", "nu", "gamma", "alpha", "lr"}) {
                Settings changed = brief;
                changed[name] = "0.07";
                QVERIFY2(run("distpu", task(10), changed)->step.logits != usual, name);
            }
        }
    }

    void everyOptionActsOrIsRefused()
    {
        const MethodRegistry methods(pluginFolders());
        QList<std::pair<QString, Settings>> cases{
            {"distpu", {{"steps", "10"}}},
            {"distpu", {{"recipe", "paper"}, {"warmup", "2"}, {"epochs", "2"}}}};
        for (const auto& method : methods.methods()) {
            const QString name = QString::fromStdString(method->info().name);
            const bool rival = methods.fileOf(name).contains("rivals");
            if (name != "distpu" && !readsClassifier(*method) &&
                (!rival || name == "nnpu" || runsLongForms())) {
                cases.emplaceBack(name, rival ? Settings{{"epochs", "2"}} : Settings());
            }
        }
        const TrainingInput input = task(40, 300);
        QStringList faults;
        for (const auto& [name, brief] : std::as_const(cases)) {
            const auto usual = run(name, input, brief)->step.logits;
            for (const OptionSpec& option : methods.find(name).value()->info().options) {
                Settings changed = brief;
                changed[option.name] = option.type == OptionSpec::Type::Integer ? "3" : "0.07";
                if (option.type == OptionSpec::Type::Choice) {
                    changed[option.name] = option.choices.back();
                }
                const bool acts = run(name, input, changed)->step.logits != usual;
                if (option.name != "recipe" &&
                    acts != checkSettings({name, changed}, methods).has_value()) {
                    faults << name + ' ' + QString::fromStdString(option.name);
                }
            }
        }
        QCOMPARE(faults.join(", "), "");
        VERIFY_FAILS(checkSettings({"nnpu", {{"hidden", "8"}}, {"none"}}, methods),
                     "does nothing with a network");
        const RunSettings stored{"distpu", {{"epochs", "5"}, {"mu", "1"}}};
        QCOMPARE(withoutIgnoredOptions(stored, methods).options, (Settings{{"mu", "1"}}));
    }

    void theSmallestTasksWork()
    {
        for (const char* name : {"distpu", "similarity", "spuna", "knn", "discriminant"}) {
            for (const int size : {2, 3, 11}) {
                const auto trained = run(name, task(1, size));
                VERIFY_OK(trained);
                QCOMPARE(trained->ending, Ending::Finished);
                QCOMPARE(trained->prior.source, Prior::Source::Assumed);
            }
        }
    }

    void theLastGoodModelIsKept()
    {
        const auto play = [](const std::vector<float>& biases) {
            return train(Scripted(biases), {}, task(5));
        };
        QCOMPARE(play({1, 2, NAN, 3})->ending, Ending::NotANumber);
        QCOMPARE(play({1, 2, NAN, 3})->step.index, 2);
        QCOMPARE(play({1, -900, -999})->ending, Ending::Collapsed);
        QCOMPARE(play({1, -900, -999})->step.index, 1);
        QCOMPARE(play({999, 1})->ending, Ending::Finished);
        VERIFY_FAILS(play({NAN}), "NaN");
    }

    void aStopKeepsTheStepSoFar()
    {
        const std::stop_source stop;
        const auto trained = train(Scripted({1, 2, 3}), {}, task(5), stop.get_token(),
                                   [&](const Trained&) { stop.request_stop(); });
        QCOMPARE(trained->ending, Ending::Stopped);
        QCOMPARE(trained->step.index, 1);
    }

    void optionsAreChecked()
    {
        const auto specs = m_methods.find("distpu").value()->info().options;
        VERIFY_FAILS(Options::parse(specs, {{"muu", "1"}}), "Unknown option \"muu\"");
        VERIFY_FAILS(Options::parse(specs, {{"steps", "1.5"}}), "whole number");
        VERIFY_FAILS(Options::parse(specs, {{"mu", "nan"}}), "from 0 to 10");
        VERIFY_FAILS(Options::parse(specs, {{"recipe", "x"}}), "anchored, paper");
    }

    void aBrokenPluginDoesNotTakeTheOthersDown()
    {
        const Scratch folder;
        folder.write("broken.so", "no library");
        const QString installed = pluginFolders().first();
        QVERIFY(QFile::copy(installed + "/libsimilarity.so", folder.path("again.so")));
        QVERIFY(QFile::copy(installed + "/libspuna.so", folder.path("future.so")));
        folder.write("future.so",
                     folder.read("future.so").replace("MethodPlugin/1", "MethodPlugin/9"));
        const MethodRegistry methods({installed, folder.path(), folder.path("absent")});
        QCOMPARE(methods.problems().size(), 4);
        VERIFY_HAS(methods.problems().filter("again.so").value(0),
                   "\"similarity\" is in " + installed);
        VERIFY_HAS(methods.problems().filter("broken.so").value(0), "not a valid");
        VERIFY_HAS(methods.problems().filter("future.so").value(0),
                   "built for kindred.MethodPlugin/9");
        VERIFY_HAS(methods.problems().last(), "absent does not exist");
        VERIFY_OK(methods.find("similarity"));
    }
};

KINDRED_SUITE(MethodsTest)

} // namespace kindred::test

#include "methodstest.moc"
