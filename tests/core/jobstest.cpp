#include "support/suite.h"

#include "session/latestjob.h"

#include <random>

namespace kindred::test {

class JobsTest : public QObject {
    Q_OBJECT

    static Result<int> untilStopped(const Job& job)
    {
        job.report({"Waiting"});
        while (!job.stop.stop_requested()) {
            QThread::msleep(1);
        }
        return stopped();
    }

private Q_SLOTS:
    void everyJobEndsOnceOnTheOwnersThread()
    {
        JobRunner jobs;
        QStringList endings;
        const auto note = [&](const Result<int>& result) {
            endings << (QThread::isMainThread() ? errorOf(result) : "wrong thread");
        };
        const auto heavy = JobRunner::Lane::Heavy;
        const auto first = jobs.start<int>(heavy, untilStopped, note);
        jobs.stop(jobs.start<int>(heavy, [](const Job&) { return failure("never runs"); }, note));
        jobs.start<int>(
            heavy, [](const Job&) -> Result<int> { throw std::runtime_error("thrown"); }, note);
        jobs.start<int>(JobRunner::Lane::Files, [](const Job&) { return 1; }, note);

        QTRY_COMPARE(endings, QStringList{""});
        QTRY_COMPARE(jobs.progress().value().stage, "Waiting");
        jobs.stop(first);
        QTRY_VERIFY(!jobs.busy());
        QCOMPARE(endings, (QStringList{"", "Stopped.", "Stopped.", "thrown"}));
    }

    void everyLaneAtOnceWithStopsAndProgress()
    {
        std::mt19937 random(2);
        JobRunner jobs;
        LatestJob latest(jobs, JobRunner::Lane::Interactive);
        std::vector<int> endings(600);
        std::vector<int> newest;
        for (int number = 0; number < std::ssize(endings); ++number) {
            const auto work =
                [given = std::vector(50, number)](const Job& job) -> Result<std::vector<int>> {
                for (const int step : given) {
                    job.report({"Counting", step});
                }
                return job.stop.stop_requested() ? stopped() : Result<std::vector<int>>(given);
            };
            const auto id = jobs.start<std::vector<int>>(
                static_cast<JobRunner::Lane>(number % 6), work,
                [&, number](const Result<std::vector<int>>& result) {
                    endings[number] +=
                        result.value_or(std::vector{number}).back() == number ? 1 : 9;
                });
            latest.start<std::vector<int>>(
                work, [&](const auto& result) { newest = result.value_or(newest); });
            jobs.stop(id - random() % 12);
            if (number % 200 == 100) {
                jobs.stopAll();
            }
            std::ignore = jobs.progress();
            QTest::qWait(number % 20 == 0 ? 1 : 0);
        }
        QTRY_COMPARE(endings, std::vector(600, 1));
        QTRY_COMPARE(newest, std::vector(50, 599));
    }

    void nothingIsCalledBackAfterShutDown()
    {
        JobRunner jobs;
        bool called = false;
        jobs.start<int>(JobRunner::Lane::Heavy, untilStopped,
                        [&](const Result<int>&) { called = true; });
        jobs.shutDown();
        QTest::qWait(10);
        QVERIFY(!called && !jobs.busy());
    }
};

KINDRED_SUITE(JobsTest)

} // namespace kindred::test

#include "jobstest.moc"
