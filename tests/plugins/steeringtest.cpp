#include "support/clouds.h"
#include "support/suite.h"

#include "compute/training/train.h"
#include "methods/methodregistry.h"
#include "platform/locations.h"

namespace kindred::test {

/// How the methods stop, and how they take a person's corrections.
class SteeringTest : public QObject {
    Q_OBJECT

    struct Played {
        std::vector<Step> steps;
        Trained trained;

        std::int64_t joined(Label side, std::size_t step) const
        {
            return std::ranges::count(steps[step].joins, side, &Join::side);
        }
    };

    /// The first quarter of a pool of 400 is shifted.
    Played play(const QString& name, const Settings& settings = {}, const Steering& steering = {},
                int stopAfter = -1) const
    {
        std::mt19937 random(3);
        const TrainingInput input{.pool = cloud(random, 400, 100),
                                  .positives = cloud(random, 400),
                                  .task = Task::Drift,
                                  .steering = steering};
        const auto method = m_methods.find(name).value();
        Played played;
        const std::stop_source stop;
        played.trained = train(*method, Options::parse(method->info().options, settings).value(),
                               input, stop.get_token(),
                               [&](const Trained& soFar) {
                                   played.steps.push_back(soFar.step);
                                   if (soFar.step.index == stopAfter) {
                                       stop.request_stop();
                                   }
                               })
                             .value();
        return played;
    }

    MethodRegistry m_methods{pluginFolders()};

private Q_SLOTS:
    void guidedStopsAtTheShareWithAPureBank()
    {
        const Played played = play("spuna");
        QCOMPARE(played.trained.step.stop->reason, "share");
        QCOMPARE(played.trained.step.stop->step, 8);
        std::map<std::int64_t, Label> sides;
        int shifted = 0;
        int right = 0;
        for (const Step& step : played.steps) {
            for (const Join& join : step.joins) {
                QVERIFY(step.index == 0 || join.parentPick >= 0 ||
                        sides.at(join.parent) == join.side);
                QVERIFY(sides.emplace(join.row, join.side).second);
                shifted += join.side == Label::Positive;
                right += join.side == Label::Positive && join.row < 100;
            }
        }
        QCOMPARE(shifted, std::lround(0.9 * 400 * played.trained.prior.value));
        QCOMPARE_GE(right, 0.9 * shifted);
    }

    void aStopBetweenRoundsKeepsThatRoundsModel()
    {
        for (const Settings& settings : {Settings(), Settings{{"distill", "no"}}}) {
            for (const int round : {0, 3}) {
                const Trained stopped = play("spuna", settings, {}, round).trained;
                QCOMPARE(stopped.ending, Ending::Stopped);
                QCOMPARE(stopped.step.stop->step, round);
                QVERIFY(stopped.step.model ==
                        play("spuna", settings, {.mostStep = round}).trained.step.model);
            }
        }
        QCOMPARE(play("spuna", {}, {}, 8).trained.ending, Ending::Finished);
    }

    void paperDropsTheRoundInWhichTheEntropyFalls()
    {
        const Played played =
            play("spuna", {{"recipe", "paper"}, {"step", "3"}, {"seeds", "0.05"}});
        const Stop stop = *played.trained.step.stop;
        QCOMPARE(stop.reason, "entropy");
        for (int round = 1; round <= stop.step + 1; ++round) {
            QCOMPARE(played.steps[round]
                         .spectralEntropy<played.steps[round - 1].spectralEntropy, round>
                             stop.step);
        }
        QCOMPARE(played.joined(Label::Positive, 0), 20);
        QCOMPARE(played.joined(Label::Negative, 1), 3);

        const Played stopped = play("spuna", {{"recipe", "paper"},
                                              {"step", "3"},
                                              {"seeds", "0.05"},
                                              {"rounds", std::to_string(stop.step)}});
        QCOMPARE(stopped.trained.step.logits, played.trained.step.logits);
        QCOMPARE(play("spuna", {{"recipe", "paper"}, {"rounds", "99"}}).trained.step.stop->reason,
                 "exhausted");
    }

    void theBanksAloneScoreAsTheLastRoundDid()
    {
        const Played played =
            play("spuna", {{"recipe", "paper"}, {"distill", "no"}, {"rounds", "2"}});
        std::vector<bool> member(400);
        for (const Step& step : played.steps) {
            for (const Join& join : step.joins) {
                member[join.row] = true;
            }
        }
        for (int row = 0; row < 400; ++row) {
            QVERIFY(member[row] ||
                    std::abs(played.trained.step.logits[row] - played.steps[2].logits[row]) < 1e-3);
        }
    }

    void aRunRepeatsUpToItsFirstCorrection_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("recipe");
        QTest::newRow("guided") << "spuna" << "guided";
        QTest::newRow("anchored") << "distpu" << "anchored";
        QTest::newRow("paper") << "distpu" << "paper";
    }

    void aRunRepeatsUpToItsFirstCorrection()
    {
        QFETCH(QString, name);
        QFETCH(QString, recipe);
        const Settings settings{{"recipe", recipe.toStdString()}};
        const Played usual = play(name, settings);
        const int from = usual.steps[2].index + 1;
        Steering steering;
        for (int row = 0; row < 30; ++row) {
            steering.corrections.push_back({row, row < 25 ? Label::Negative : Label::Vetoed, from});
        }
        const Played steered = play(name, settings, steering);
        QCOMPARE(steered.steps[2].logits, usual.steps[2].logits);
        QVERIFY(steered.steps[3].logits != usual.steps[3].logits);
        const auto sum = [](const Played& played) {
            return std::ranges::fold_left(std::span(played.trained.step.logits).first(25), 0.0,
                                          std::plus());
        };
        QCOMPARE_LT(sum(steered), sum(usual));

        const int last = usual.trained.step.index;
        QCOMPARE(play(name, settings, {{}, from - 1, from - 1}).trained.step.index, from - 1);
        QCOMPARE_GT(play(name, settings, {{}, last + 1}).trained.step.index, last);
    }

    void vetoesAndLabelsNeverMove()
    {
        const Played played =
            play("spuna", {{"rounds", "99"}},
                 {{{0, Label::Vetoed}, {1, Label::Negative}, {399, Label::Positive}}});
        std::map<std::int64_t, std::vector<Label>> sides;
        for (const Step& step : played.steps) {
            for (const Join& join : step.joins) {
                sides[join.row].push_back(join.side);
            }
        }
        QCOMPARE(sides.size(), 400U);
        QCOMPARE(sides[0], std::vector{Label::Vetoed});
        QCOMPARE(sides[1], std::vector{Label::Negative});
        QCOMPARE(sides[399], std::vector{Label::Positive});
    }
};

KINDRED_SUITE(SteeringTest)

} // namespace kindred::test

#include "steeringtest.moc"
