#include "ui/drift/howpage.h"

#include "base/words.h"
#include "ui/drift/sharebars.h"
#include "ui/widgets/look.h"
#include "ui/widgets/picturerow.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr qsizetype kExamples = 9;
constexpr int kExampleSide = 64;

void addShares(const QString& title, const QList<Slice>& slices, QBoxLayout& layout)
{
    if (!slices.isEmpty()) {
        layout.addWidget(boldLabel(title));
        layout.addWidget(new ShareBars(slices));
        layout.addSpacing(8);
    }
}

} // namespace

HowPage::HowPage(Workspace& workspace)
    : m_workspace(&workspace), m_pictures(new PictureSource(workspace.jobs().smallPool(), this))
{
    setObjectName("how");
    setAccessibleName(u"How it shifted"_s);
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setBackgroundRole(QPalette::Base);
    connect(&workspace.runs(), &Runs::shownChanged, this, &HowPage::rebuild);
    connect(&workspace, &Workspace::labelsChanged, this, &HowPage::rebuild);
    connect(&workspace, &Workspace::opened, m_pictures, &Thumbnails::clear);
}

void HowPage::showEvent(QShowEvent* event)
{
    QScrollArea::showEvent(event);
    rebuild();
}

void HowPage::rebuild()
{
    if (!isVisible()) {
        return;
    }
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    const Run* run = m_workspace->runs().shown();
    if (run != nullptr && run->shift && run->shift->verdict.drift()) {
        for (qsizetype group = 0; group < run->shift->groups.size(); ++group) {
            addGroup(*run, group, *layout);
        }
        addShares(u"Shifted by subfolder"_s, slicesByFolder(*run, m_workspace->book().labels()),
                  *layout);
        addShares(u"Shifted by date: when taken, or else when the file was changed"_s,
                  slicesByDate(*run, m_workspace->book().labels()), *layout);
        layout->addStretch();
    } else {
        QLabel* empty = plainLabel(u"Where a run finds drift, this says how the images differ."_s);
        empty->setAlignment(Qt::AlignCenter);
        empty->setEnabled(false);
        layout->addWidget(empty);
    }
    setWidget(content);
}

void HowPage::addGroup(const Run& run, qsizetype group, QBoxLayout& layout)
{
    const QList<qsizetype> members = membersOf(run, group);
    QLabel* title = boldLabel(describeGroup(run.shift->groups[group]));
    title->setObjectName("group");
    auto* all = new QPushButton(u"Show "_s + countText(members.size(), u"image"_s));
    all->setObjectName("showGroup");
    connect(all, &QPushButton::clicked, this, [this, group] { Q_EMIT groupChosen(group); });
    auto* top = new QHBoxLayout;
    top->addWidget(title, 1);
    top->addWidget(all);
    layout.addLayout(top);

    QList<PictureRow::Entry> shifted;
    QList<PictureRow::Entry> nearest;
    for (const qsizetype i : spreadOver(members, kExamples)) {
        shifted << PictureRow::Entry{run.images[i].path};
        nearest << PictureRow::Entry{run.picks[run.images[i].nearest].path};
    }
    auto* rows = new QFormLayout;
    rows->setVerticalSpacing(2);
    for (const auto& [name, entries] :
         {std::pair{u"Shifted"_s, shifted}, {u"Nearest\nreference"_s, nearest}}) {
        auto* row = new PictureRow(*m_pictures, kExampleSide);
        row->setEntries(entries);
        rows->addRow(name, row);
    }
    layout.addLayout(rows);
    layout.addSpacing(8);
}

} // namespace kindred
