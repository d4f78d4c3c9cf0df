#include "support/suite.h"

#include "jobs/jobrunner.h"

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
