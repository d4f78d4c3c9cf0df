#include "ui/shell/devicebutton.h"

#include "base/errors.h"

#include <QMenu>
#include <QSettings>

using namespace Qt::StringLiterals;

namespace kindred {
namespace {

constexpr auto kDeviceKey = "device"_L1;

QString chosenName()
{
    return QSettings().value(kDeviceKey, u"auto"_s).toString();
}

} // namespace

DeviceButton::DeviceButton(TaskSession& session, Banner& banner) : m_session(&session)
{
    setObjectName("device");
    setToolTip(tr("Choose the device that does the work."));
    setPopupMode(InstantPopup);
    auto* menu = new QMenu(this);
    setMenu(menu);
    const QList<std::pair<QString, QString>> choices{
        {u"auto"_s, tr("&Automatic")}, {u"cpu"_s, tr("&CPU")}, {u"cuda"_s, tr("&GPU")}};
    for (const auto& [name, title] : choices) {
        QAction* action = menu->addAction(title, this, [this, &banner, name] {
            if (banner.check(use(name))) {
                QSettings().setValue(kDeviceKey, name);
            }
        });
        action->setCheckable(true);
        connect(menu, &QMenu::aboutToShow, action,
                [action, name] { action->setChecked(name == chosenName()); });
    }
    // The GPU that was chosen may have gone since.
    if (!banner.check(use(chosenName()))) {
        QSettings().remove(kDeviceKey);
        banner.check(use(chosenName()));
    }
}

Result<> DeviceButton::use(const QString& name)
{
    TRY_ASSIGN(const Device device, chooseDevice(name.toStdString()));
    TRY(m_session->setDevice(device));
    setText(tr("Device: %1").arg(QString::fromStdString(describeDevice(device))));
    return {};
}

} // namespace kindred
