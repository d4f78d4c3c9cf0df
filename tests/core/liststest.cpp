#include "dataset/lists/imagelist.h"
#include "support/files.h"
#include "support/suite.h"

#include "base/job.h"
#include "base/words.h"
#include "report/labelfile.h"
#include "report/scorefile.h"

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
        add("UTF-16, big end first",
            QStringEncoder(QStringEncoder::Utf16BE,
                           QStringEncoder::Flag::WriteBom)(u"a/é 1.jpg\r\nb,c.png"));
        add("Export-Csv", "#TYPE System.IO.FileInfo\r\n\"Name\",\"FullName\",\"Length\"\r\n"
                          "\"é 1.jpg\",\"C:\\Users\\me\\Pool\\a\\é 1.jpg\",\"12\"\r\n"
                          "\"b,c.png\",\"C:\\Users\\me\\Pool\\b,c.png\",\"34\"\r\n");
        add("Select-Object", "\r\nFullName          \r\n--------          \r\n\\\\nas\\pool\\a\\é "
                             "1.jpg  \r\n\\\\nas\\pool\\b,c.png   \r\n\r\n");
        add("Excel's separator line", "sep=;\r\nPATH;LABEL\r\na/é 1.jpg;WAHR\r\nb,c.png;Yes\r\n");
        add("letter case", "A\\É 1.JPG\nB,C.PNG\n");
        add("decomposed accents",
            QString("a/é 1.jpg\nb,c.png").normalized(QString::NormalizationForm_D).toUtf8());
        add("from before a move", "/no/such/pool/a/é 1.jpg\n/no/such/pool/b,c.png\n");
        add("dragged to a shell", ('\'' + m_first + "' \n'" + m_second + "'\n").toUtf8());
        add("old Mac line ends", "a/é 1.jpg\rb,c.png\r");
        add("a note of two lines", "note,path\n\"good,\nreally\",a/é 1.jpg\n,\"b,c.png\"\n");
        add("masks", "mask,path\npool/a/é 1.jpg,\"b,c.png\"\npool/a/é 1.jpg,a/é 1.jpg\n");
        add("repeats", "a/é 1.jpg\nb,c.png\na/é 1.jpg\n");
    }

    void picksInEveryForm()
    {
        QFETCH(QByteArray, text);
        const auto list = read(text);
        VERIFY_OK(list);
        QCOMPARE(pathsOf(itemsWith(list->labels, Label::Positive)),
                 (QStringList{m_first, m_second}));
        QCOMPARE(list->warning, "");
    }

    void truthInEveryForm()
    {
        const Labels expected{{ItemId::of(m_first), Label::Positive},
                              {ItemId::of(m_second), Label::Negative}};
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

    void ambiguitiesNameTheirCause()
    {
        VERIFY_FAILS(read("b,c.png\r\na/\xE9 1.jpg\r\n"),
                     "Line 2 of " + m_folder.path("list.csv") + " is not in UTF-8");
        VERIFY_FAILS(read("path,note\na/é 1.jpg,\"two\nlines\"\n\"b,c.png\",\"open\nx.png,\n"),
                     "Line 4");
        VERIFY_FAILS(read("image;mask\na/é 1.jpg;b,c.png\n"), "both column 1 and column 2");
        m_folder.write("pool/Case.png", "x");
        const QString lower = m_folder.write("pool/case.png", "y");
        QCOMPARE(pathsOf(read("case.png").value().labels.keys()), QStringList{lower});
        VERIFY_FAILS(read("path,label\nCASE.png,1\n", ListUse::Truth), "could mean");
        // A file that has gone from another folder of the same name is not the pool's.
        m_folder.write("other/pool/kept.png", "x");
        VERIFY_FAILS(read(m_folder.path("other/pool/case.png").toUtf8()), "matched no file");
        VERIFY_HAS(read("case.png\n" + QByteArray("gone.png\n").repeated(1200)).value().warning,
                   "1,200 paths");
    }

    void oddNamesComeBackFromOurOwnLists()
    {
        Marks marks;
        for (const char* name : {"new\nline.png", " padded .png", "\"q\".png", "it's.png",
                                 "=1+1.png", "a\\b.png", "😀;\t.png", ":.png"}) {
            marks.insert(ItemId::of(m_folder.write(QString("pool/") + name, "x")),
                         {Label::Positive, Origin::Random});
        }
        const auto file = m_folder.path("labels.csv");
        VERIFY_OK(writeLabels(file, marks, {m_folder.path("pool")}));
        QVERIFY(read(m_folder.read("labels.csv")).value().marks() == marks);
        QCOMPARE(read("\"q\".png\nit's.png\na\\b.png\n").value().labels.size(), 3);
    }

    void scoresFollowTheContract()
    {
        Run run;
        run.images = {{ItemId::of("/p/low.png")},
                      {ItemId::of("/p/bad.png"), {}, QString("empty, sadly")},
                      {ItemId::of("/p/=sum.png")},
                      {.item = ItemId::of("/p/a/\"q\".png"),
                       .group = QString("=day"),
                       .pValue = 0.25,
                       .taken = 86'401}};
        run.logits = {-1000, NAN, 0, 1000};
        VERIFY_OK(writeScores(m_folder.path("scores.csv"),
                              {run, {{ItemId::of("/p/low.png"), {Label::Positive}}}, {"/p"}}));
        QCOMPARE(m_folder.read("scores.csv"),
                 "path,score,prediction,status,label,p_value,x,y,group,time\n"
                 "\"a/\"\"q\"\".png\",1,1,ok,,0.25,,,./=day,1970-01-02T00:00:01\n"
                 "./=sum.png,0.5,1,ok,,,,,./=sum.png,\n"
                 "low.png,0,1,ok,1,,,,low.png,\n"
                 "bad.png,,,\"empty, sadly\",,,,,,\n");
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
