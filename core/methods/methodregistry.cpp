#include "methods/methodregistry.h"

#include "base/errors.h"
#include "methods/methodplugin.h"

#include <QDir>
#include <QFileInfo>
#include <QJsonObject>
#include <QLibrary>
#include <QPluginLoader>
#include <Qt>

using namespace Qt::StringLiterals;

namespace kindred {

MethodRegistry::MethodRegistry(const QStringList& folders)
{
    for (const QString& folder : folders) {
        if (!QFileInfo(folder).isDir()) {
            m_problems << u"The plugin folder %1 does not exist."_s.arg(folder);
        }
        for (const QFileInfo& file : QDir(folder).entryInfoList(
                 {u"*"_s + QStringLiteral(KINDRED_PLUGIN_SUFFIX)}, QDir::Files, QDir::Name)) {
            if (const auto loaded = load(file.absoluteFilePath()); !loaded) {
                m_problems << u"The plugin %1 was not loaded: %2"_s.arg(file.filePath(),
                                                                        messageOf(loaded.error()));
            }
        }
    }
}

Result<> MethodRegistry::load(const QString& path)
{
    // Metadata is read without running the plugin's code, which a wrong version could crash in.
    QPluginLoader loader(path);
    const QJsonObject metadata = loader.metaData();
    if (metadata.isEmpty()) {
        return fail("%1", loader.errorString());
    }
    const QString interface = metadata["IID"_L1].toString();
    const QString torch = metadata["MetaData"_L1]["libtorch"_L1].toString();
    if (interface != QLatin1StringView(KINDRED_METHOD_PLUGIN_IID) ||
        torch != QLatin1StringView(KINDRED_TORCH_VERSION)) {
        return fail("it was built for %1 on LibTorch %2, not " KINDRED_METHOD_PLUGIN_IID
                    " on " KINDRED_TORCH_VERSION ".",
                    interface, torch);
    }
    // Else a missing function would end the program when it is first called.
    loader.setLoadHints(loader.loadHints() | QLibrary::ResolveAllSymbolsHint);
    const auto* plugin = qobject_cast<MethodPlugin*>(loader.instance());
    if (plugin == nullptr) {
        return fail("%1", loader.errorString());
    }
    try {
        return add(plugin->methods(), path);
    } catch (const std::exception& error) {
        return failure(error.what());
    }
}

Result<> MethodRegistry::add(const std::vector<std::shared_ptr<const Method>>& methods,
                             const QString& path)
{
    auto files = m_files;
    for (const auto& method : methods) {
        const QString name = QString::fromStdString(method->info().name);
        if (files.contains(name)) {
            return fail("the method \"%1\" is in %2 already.", name, files[name]);
        }
        files[name] = path;
    }
    m_files = files;
    std::ranges::copy(methods, std::back_inserter(m_methods));
    return {};
}

Result<std::shared_ptr<const Method>> MethodRegistry::find(const QString& name) const
{
    QStringList names;
    for (const auto& method : m_methods) {
        names << QString::fromStdString(method->info().name);
        if (names.last() == name) {
            return method;
        }
    }
    return misuse("Unknown method \"%1\". The methods here are: %2.", name, names.join(u", "_s));
}

} // namespace kindred
