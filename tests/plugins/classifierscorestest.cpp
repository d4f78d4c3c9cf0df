#include "support/suite.h"

#include "compute/training/train.h"
#include "methods/methodregistry.h"
#include "platform/locations.h"

namespace kindred::test {

/// ReAct, ASH and ViM. tests/support/ood_values.py prints the expected values.
class ClassifierScoresTest : public QObject {
    Q_OBJECT

    static Matrix table(std::int64_t rows, std::int64_t columns, std::int64_t salt)
    {
        Matrix values = Matrix::zeros(rows, columns);
        for (std::int64_t n = salt; float& value : values.values) {
            value = static_cast<float>((n * n * 31 + n * 17) % 1009) / 400 - 1;
            ++n;
        }
        return values;
    }

    Result<Trained> run(const QString& name, const Settings& settings, std::int64_t references = 60,
                        bool withClassifier = true) const
    {
        TrainingInput input{.pool = table(12, 24, 2100),
                            .positives = table(references, 24, 0),
                            .task = Task::Drift};
        if (withClassifier) {
            input.classifier = Layer{.weight = table(7, 24, 3000), .bias = table(1, 7, 4000)};
        }
        const auto method = m_methods.find(name).value();
        return train(*method, Options::parse(method->info().options, settings).value(), input);
    }

    MethodRegistry m_methods{pluginFolders()};

private Q_SLOTS:
    void theScoresArePytorchOods_data()
    {
        QTest::addColumn<QString>("method");
        QTest::addColumn<Settings>("settings");
        QTest::addColumn<QList<double>>("expected");
        const auto add = [](const QString& method, const Settings& settings,
                            const QList<double>& expected) {
            QTest::addRow("%s, %s", qPrintable(method), settings.empty() ? "usual" : "set")
                << method << settings << expected;
        };
        add("react", {}, {5.5682, 6.5638, 8.0581, 3.2606, 5.5202});
        add("react", {{"percentile", "50"}}, {2.5790, 2.9930, 3.6334, 2.6788, 2.6595});
        add("ash", {}, {17.7677, 14.9574, 21.8417, 6.3101, 12.8873});
        add("ash", {{"percentile", "90"}}, {35.4498, 40.6954, 80.2599, 9.9611, 26.2388});
        add("vim", {}, {-4.8742, -3.2141, -0.6165, -4.9627, -4.8895});
        add("vim", {{"dimensions", "5"}}, {-2.4528, 0.3278, 1.9747, -4.5124, -1.1935});
    }

    void theScoresArePytorchOods()
    {
        QFETCH(const QString, method);
        QFETCH(const Settings, settings);
        QFETCH(const QList<double>, expected);
        const Step step = run(method, settings).value().step;
        // The last linear layers only scale the score, turn it round and cut it.
        Model published = step.model;
        while (published.back().kind == Layer::Kind::Linear) {
            published.pop_back();
        }
        const Matrix scores = applyModel(published, table(5, 24, 2100), Device::Cpu).value();
        for (qsizetype i = 0; i < expected.size(); ++i) {
            COMPARE_NEAR(scores.values[i], expected[i], 1e-3);
            QCOMPARE(step.logits[i] > step.logits[0], expected[i] < expected[0]);
        }
    }

    void vimCopesWithFewerReferencesThanDimensions()
    {
        for (const Settings& settings : {Settings(), Settings{{"dimensions", "500"}}}) {
            QCOMPARE(run("vim", settings, 12).value().ending, Ending::Finished);
        }
    }

    void theyNeedAClassifier() { VERIFY_FAILS(run("react", {}, 60, false), "has a classifier"); }
};

KINDRED_SUITE(ClassifierScoresTest)

} // namespace kindred::test

#include "classifierscorestest.moc"
