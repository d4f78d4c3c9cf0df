#include "ui/runs/comparepanel.h"

#include "base/errors.h"
#include "base/words.h"
#include "results/runcompare.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QTableWidget>

namespace kindred {
namespace {

GalleryModel::List listOf(const QList<Flip>& flips, bool reversed)
{
    GalleryModel::List list{View::Compare};
    for (const auto& [item, before, after] : flips) {
        list.items << item;
        list.tags.insert(item, QString::asprintf("%.2f → %.2f", reversed ? after : before,
                                                 reversed ? before : after));
    }
    return list;
}

struct RunComparison {
    std::array<RunSheet, 2> sheets;
    std::array<GalleryModel::List, 2> flips;
};

} // namespace

ComparePanel::ComparePanel(Runs& runs, JobRunner& jobs, Banner& banner)
    : m_runs(&runs), m_banner(&banner), m_job(jobs, JobRunner::Lane::Interactive),
      m_choices{new QComboBox, new QComboBox}, m_table(new QTableWidget(0, 2)),
      m_direction(new QComboBox)
{
    m_choices[0]->setAccessibleName(tr("First run"));
    m_choices[1]->setAccessibleName(tr("Second run"));
    m_direction->setObjectName("flips");
    m_direction->setAccessibleName(tr("Which flipped images to show"));
    m_direction->addItems({{}, {}});
    m_direction->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_table->setObjectName("comparison");
    m_table->setAccessibleName(tr("The two runs"));
    m_table->setEditTriggers(QTableWidget::NoEditTriggers);
    m_table->setTabKeyNavigation(false);
    m_table->setFrameShape(QFrame::NoFrame);
    m_table->setVerticalScrollMode(QTableWidget::ScrollPerPixel);
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    m_table->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    auto* top = new QHBoxLayout;
    for (QComboBox* choice : m_choices) {
        choice->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        choice->setMinimumContentsLength(6);
        top->addWidget(choice, 1);
        connect(choice, &QComboBox::activated, this, &ComparePanel::compare);
    }
    top->addWidget(m_direction);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->setSpacing(3);
    layout->addLayout(top);
    layout->addWidget(m_table, 1);
    connect(m_direction, &QComboBox::activated, this,
            [this](int index) { Q_EMIT flipsChosen(m_flips.at(index)); });
    connect(&runs, &Runs::historyChanged, this, &ComparePanel::dropDeletedRuns);
}

void ComparePanel::dropDeletedRuns()
{
    bool compared = false;
    for (QComboBox* choice : m_choices) {
        for (int i = choice->count() - 1; i >= 0; --i) {
            if (!std::ranges::contains(m_runs->history(), choice->itemData(i).toLongLong(),
                                       &RunSummary::id)) {
                compared = compared || i == choice->currentIndex();
                choice->removeItem(i);
            }
        }
    }
    if (compared) {
        m_job.drop();
        Q_EMIT ended();
    }
}

void ComparePanel::start()
{
    m_runs->keepThen([this](const Result<>& kept) {
        if (m_banner->check(kept)) {
            listRuns();
        }
    });
}

void ComparePanel::listRuns()
{
    const QList<RunSummary>& history = m_runs->history();
    if (history.size() < 2) {
        m_banner->add(tr("There is no other run to compare with yet. This one is kept: label more "
                         "or change an option, then compare."));
        return;
    }
    for (QComboBox* choice : m_choices) {
        choice->clear();
        for (const RunSummary& run : history) {
            choice->addItem(run.name.isEmpty() ? tr("Run %1").arg(run.id) : run.name, run.id);
        }
    }
    const int shown = m_runs->shown() == nullptr ? 0 : m_choices[1]->findData(m_runs->shown()->id);
    m_choices[0]->setCurrentIndex(std::max(1, shown));
    compare();
}

void ComparePanel::compare()
{
    const auto loader = [this](int side) {
        return m_runs->loader(m_choices.at(side)->currentData().toLongLong());
    };
    const auto work = [loadFirst = loader(0),
                       loadSecond = loader(1)](const Job& job) -> Result<RunComparison> {
        job.report({tr("Comparing the runs")});
        TRY_ASSIGN(const Run first, loadFirst());
        TRY_ASSIGN(const Run second, loadSecond());
        return RunComparison{
            {sheetOf(first), sheetOf(second)},
            {listOf(gainedOver(second, first), false), listOf(gainedOver(first, second), true)}};
    };
    m_job.run<RunComparison>(
        m_runs->isLarge(), work,
        [this, taskId = m_runs->ranking().run.taskId](const Result<RunComparison>& comparison) {
            if (!comparison) {
                m_banner->add(messageOf(comparison.error()));
            } else if (taskId == m_runs->ranking().run.taskId) {
                showSheets(comparison->sheets);
                m_flips = comparison->flips;
                m_direction->setItemText(0, countText(m_flips[0].items.size()) + tr(" gained"));
                m_direction->setItemText(1, countText(m_flips[1].items.size()) + tr(" lost"));
                m_direction->setCurrentIndex(m_flips[0].items.isEmpty() ? 1 : 0);
                Q_EMIT flipsChosen(m_flips.at(m_direction->currentIndex()));
            }
        });
}

void ComparePanel::showSheets(const std::array<RunSheet, 2>& sheets)
{
    m_table->setRowCount(static_cast<int>(sheets[0].size()));
    m_table->setHorizontalHeaderLabels({m_choices[0]->currentText(), m_choices[1]->currentText()});
    for (int row = 0; row < m_table->rowCount(); ++row) {
        QFont weight = font();
        weight.setBold(sheets[0][row] != sheets[1][row]);
        m_table->setVerticalHeaderItem(row, new QTableWidgetItem(sheets[0][row].first));
        for (int column = 0; column < 2; ++column) {
            auto* cell = new QTableWidgetItem(sheets.at(column)[row].second);
            cell->setFont(weight);
            m_table->setItem(row, column, cell);
        }
    }
}

} // namespace kindred
