#include "ui/drift/howpage.h"

#include "base/words.h"
#include "results/wording.h"
#include "ui/charts/look.h"
#include "ui/drift/sharebars.h"
#include "ui/widgets/picturerow.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>

namespace kindred {
namespace {

constexpr qsizetype kExamples = 9;
constexpr int kExampleSide = 64;

void addShares(const QString& title, const QList<Slice>& slices, QBoxLayout& layout)
{
    // A single bar would only repeat the verdict.
    if (slices.size() > 1) {
        layout.addWidget(boldLabel(title));
        layout.addWidget(new ShareBars(slices));
        layout.addSpacing(8);
    }
}

} // namespace

/// What takes a pass over the pool. All are empty unless the run found drift.
struct HowPage::Facts {
    Run run;
    QList<ImageIndices> members{};
    QList<Slice> byFolder{};
    QList<Slice> byDate{};
};

HowPage::HowPage(TaskSession& session)
    : m_session(&session), m_pictures(new PictureSource(session.project().thumbnails(), this)),
      m_job(session.project().jobs(), JobRunner::Lane::ViewUpdates)
{
    setObjectName("how");
    setAccessibleName(tr("How it shifted"));
    setFrameShape(NoFrame);
    setWidgetResizable(true);
    setBackgroundRole(QPalette::Base);
    connect(&session.runs(), &Runs::shownChanged, this, &HowPage::rebuild);
    connect(&session, &TaskSession::labelsChanged, this, &HowPage::rebuild);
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
    const auto gather = [run = m_session->runs().ranking().run,
                         labels = m_session->book().labels()] {
        if (!run.isDrift() || !run.driftResult().verdict.drift()) {
            return Facts{};
        }
        Facts facts{run, {}, slicesByFolder(run, labels), slicesByDate(run, labels)};
        while (facts.members.size() < run.driftResult().groups.size()) {
            facts.members << membersOf(run, facts.members.size());
        }
        return facts;
    };
    m_job.compute<Facts>(m_session->isLarge(), gather,
                         [this](const Facts& facts) { build(facts); });
}

void HowPage::build(const Facts& facts)
{
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    if (facts.run.isDrift()) {
        for (qsizetype group = 0; group < facts.members.size(); ++group) {
            addGroup(facts.run, group, facts.members[group], *layout);
        }
        if (facts.run.warningCodes.contains(u"undescribed")) {
            layout->addWidget(plainLabel(
                tr("The run was stopped before it had described the shift. Run again to see it.")));
        }
        addShares(tr("Shifted by subfolder"), facts.byFolder, *layout);
        addShares(tr("Shifted by date: when taken, or else when the file was changed"),
                  facts.byDate, *layout);
        layout->addStretch();
    } else {
        QLabel* empty = plainLabel(tr("Where a run finds drift, this says how the images differ."));
        empty->setAlignment(Qt::AlignCenter);
        empty->setEnabled(false);
        layout->addWidget(empty);
    }
    setWidget(content);
}

void HowPage::addGroup(const Run& run, qsizetype group, const ImageIndices& members,
                       QBoxLayout& layout)
{
    QLabel* title = boldLabel(describeGroup(run.driftResult().groups[group]));
    title->setObjectName("group");
    auto* all = new QPushButton(tr("Show ") + countText(members.size(), tr("image")));
    all->setObjectName("showGroup");
    connect(all, &QPushButton::clicked, this, [this, group] { Q_EMIT groupChosen(group); });
    auto* top = new QHBoxLayout;
    top->addWidget(title, 1);
    top->addWidget(all);
    layout.addLayout(top);

    QList<PictureRow::Entry> shifted;
    QList<PictureRow::Entry> nearest;
    for (const ImageIndex i : spreadOver(members, kExamples)) {
        shifted << PictureRow::Entry{run.images[i].item};
        nearest << PictureRow::Entry{run.picks[run.images[i].nearest].item};
    }
    auto* rows = new QFormLayout;
    rows->setVerticalSpacing(2);
    for (const auto& [name, entries] :
         {std::pair{tr("Shifted"), shifted}, {tr("Nearest\nreference"), nearest}}) {
        auto* row = new PictureRow(*m_pictures, kExampleSide);
        row->setEntries(entries);
        rows->addRow(name, row);
    }
    layout.addLayout(rows);
    layout.addSpacing(8);
}

} // namespace kindred
