#include "support/files.h"
#include "support/suite.h"

#include "base/words.h"
#include "export/scores.h"
#include "jobs/job.h"

#include <QStringEncoder>

namespace kindred::test {

/// Text that people write, and text written for them.
class ListsTest : public QObject {
    Q_OBJECT

    Result<ImageList> read(const QByteArray& text, ListUse use = ListUse::Picks) const
    {
        return readImageList(m_folder.write("list.csv", text), {m_folder.path("pool")}, use);
    }

    Scratch m_folder;
    QString m_first = m_folder.write("pool/a/é 1.jpg", "x");
    QString m_second = m_folder.write("pool/b,c.png", "x");

private Q_SLOTS:
    void picksInEveryForm_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto add = [](const char* name, const QByteArray& text) {
            QTest::newRow(name) << text;
        };
        add("plain", "a/é 1.jpg\nb,c.png");
        add("quoted, absolute", ('"' + m_first + "\"\r\n\r\n\"" + m_second + "\"\r\n").toUtf8());
        add("from the list", "pool/a/é 1.jpg\n./pool/b,c.png\n");
        add("backslashes and a mark", "\xEF\xBB\xBF.\\a\\é 1.jpg \nb,c.png\n");
        add("UTF-16", QStringEncoder(QStringEncoder::Utf16LE,
                                     QStringEncoder::Flag::WriteBom)(u"a/é 1.jpg\r\nb,c.png\r\n"));
        add("title and columns", "My picks;;\n\nid;Path;note\n7;a/é 1.jpg;good\n8;b,c.png;\n;;\n");
        add("labels.csv", "path,label,source\na/é 1.jpg,1,person\n\"b,c.png\",1,person\n");
        add("repeats", "a/é 1.jpg\nb,c.png\na/é 1.jpg\n");
    }

    void picksInEveryForm()
    {
        QFETCH(QByteArray, text);
        const auto list = read(text);
        VERIFY_OK(list);
        QCOMPARE(pathsWith(list->labels, Label::Positive), (QStringList{m_first, m_second}));
        QCOMPARE(list->warning, "");
    }

    void truthInEveryForm()
    {
        const Labels expected{{m_first, Label::Positive}, {m_second, Label::Negative}};
        for (const char* text :
             {"path,label\na/é 1.jpg,1\n\"b,c.png\",0\n",
              "Label\tFile\nYes\ta/é 1.jpg\nno\tb,c.png\n", "a/é 1.jpg;TRUE\nb,c.png;FALSE\n",
              "file;is_river\na/é 1.jpg;1,0\nb,c.png;0,0\n"}) {
            QCOMPARE(read(text, ListUse::Truth).value().labels, expected);
        }
    }

    void doubtsNameTheirLine()
    {
        VERIFY_HAS(read("a/é 1.jpg\r\n\r\ngone.jpg\r\n").value().warning, "\"gone.jpg\" (line 3)");
        VERIFY_FAILS(read("gone.jpg\n"), "matched no file");
        VERIFY_FAILS(read(""), "names no image");
        VERIFY_FAILS(read("path,label\na/é 1.jpg,maybe\n"), "Line 2");
        VERIFY_FAILS(read("path,label\na/é 1.jpg,1\na/é 1.jpg,0\n"), "contradicts");
        VERIFY_FAILS(read("path;checked\na/é 1.jpg;1\nb,c.png;0\n"), "looks like labels");
        VERIFY_FAILS(read("a/é 1.jpg\n", ListUse::Truth), "no column of labels");
        m_folder.write("twin.png", "x");
        m_folder.write("pool/twin.png", "y");
        VERIFY_FAILS(read("twin.png\n"), "could mean");
    }

    void scoresFollowTheContract()
    {
        Run run;
        run.images = {{"/p/low.png"},
                      {"/p/bad.png", {}, "empty, sadly"},
                      {"/p/=sum.png"},
                      {"/p/a/\"q\".png"}};
        run.logits = {-1000, NAN, 0, 1000};
        VERIFY_OK(
            writeScores(m_folder.path("scores.csv"), run, {{"/p/low.png", Label::Positive}}, "/p"));
        QCOMPARE(m_folder.read("scores.csv"), "path,score,prediction,status,label\n"
                                              "\"a/\"\"q\"\".png\",1,1,ok,\n"
                                              "./=sum.png,0.5,1,ok,\n"
                                              "low.png,0,1,ok,1\n"
                                              "bad.png,,,\"empty, sadly\",\n");
    }

    void priorsAsPeopleTypeThem()
    {
        for (const char* text :
             {"0.02", "0,02", "2%", " 2 % ", "1 in 50", "1/50", "20 in 1,000", "2e-2"}) {
            QCOMPARE(parsePrior(text).value(), 0.02);
        }
        for (const char* text : {"0", "1", "2", "-0.1", "100%", "nan", "1 in 0", "many", ""}) {
            VERIFY_FAILS(parsePrior(text), "between 0 and 1");
        }
    }

    void progressReadsWell()
    {
        QCOMPARE((Progress{"Embedding", 4210, 27'000, Progress::Unit::Images, 38}.text()),
                 "Embedding 4,210 / 27,000, 38 images/s, 10 min left");
        QCOMPARE(shareText(0.025), "about 1 in 40");
    }
};

KINDRED_SUITE(ListsTest)

} // namespace kindred::test

#include "liststest.moc"
