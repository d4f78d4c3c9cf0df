#include "ui/shell/welcomepage.h"

#include "ui/charts/look.h"
#include "ui/shell/projectactions.h"
#include "ui/shell/recent.h"
#include "ui/widgets/theme.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

using namespace Qt::StringLiterals;

namespace kindred {

WelcomePage::WelcomePage(ProjectActions& actions)
{
    constexpr qsizetype kRecentShown = 5;
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(u":/icons/kindred.svg"_s).pixmap(72));
    auto* title = new QLabel(tr("Find more like your picks, or see what has drifted"));
    title->setFont(scaledFont(font(), 2, QFont::DemiBold));
    auto* steps = new QLabel(
        tr("Open a folder of images, or drop one here.\nFind: pick a few that you want, and the "
           "rest are ranked as you go.\nSort: give a few images their classes, and the rest get "
           "theirs.\nDrift: tick the folder that you trust, then Run to check the others."));
    steps->setAlignment(Qt::AlignCenter);
    steps->setForegroundRole(QPalette::PlaceholderText);
    steps->setFont(scaledFont(font(), 1.1));

    auto* open = new QPushButton(tr("Open a folder…"));
    open->setProperty("primary", true);
    auto* sample = new QPushButton(tr("Try Find on a sample"));
    sample->setObjectName("sample");
    sample->setToolTip(tr("2,000 Fashion-MNIST images, with 20 sandals picked"));
    auto* drift = new QPushButton(tr("Try Drift on a sample"));
    drift->setObjectName("driftSample");
    drift->setToolTip(tr("850 Fashion-MNIST images, some of them blurred or noisy"));
    connect(open, &QPushButton::clicked, &actions, &ProjectActions::chooseFolderToOpen);
    connect(sample, &QPushButton::clicked, &actions,
            [&actions] { actions.openSample(Task::Find); });
    connect(drift, &QPushButton::clicked, &actions,
            [&actions] { actions.openSample(Task::Drift); });
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    for (QPushButton* button : {open, sample, drift}) {
        button->setMinimumSize(170, 36);
        button->setAutoDefault(true);
        buttons->addWidget(button);
    }
    buttons->addStretch();

    auto* layout = new QVBoxLayout(this);
    layout->addStretch(2);
    for (QLabel* label : {logo, title, steps}) {
        layout->addWidget(label, 0, Qt::AlignHCenter);
        layout->addSpacing(10);
    }
    layout->addLayout(buttons);
    layout->addSpacing(20);
    const QStringList recent = recentProjects().mid(0, kRecentShown);
    if (!recent.isEmpty()) {
        auto* heading = new QLabel(tr("Recent projects"));
        heading->setForegroundRole(QPalette::PlaceholderText);
        layout->addWidget(heading, 0, Qt::AlignHCenter);
    }
    for (const QString& path : recent) {
        auto* button = new QPushButton(projectTitle(path).replace(u'&', u"&&"_s));
        button->setFlat(true);
        button->setToolTip(plainTip(path));
        connect(button, &QPushButton::clicked, &actions, [&actions, path] { actions.open(path); });
        layout->addWidget(button, 0, Qt::AlignHCenter);
    }
    layout->addStretch(3);
    setFocusProxy(open);
}

} // namespace kindred
