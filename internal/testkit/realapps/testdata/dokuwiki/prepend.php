<?php
// Runs before each request. It gives the wiki its world's settings and data, and
// notes what the request made, edited or deleted.
define('DOKU_CONF', getenv('DATA') . '/conf/');

function test_items() {
    clearstatcache();
    $items = ['page' => [], 'media file' => [], 'user' => [], 'access rule' => []];
    foreach (['page' => 'pages', 'media file' => 'media'] as $kind => $folder) {
        foreach (new RecursiveIteratorIterator(new RecursiveDirectoryIterator(getenv('DATA') . "/data/$folder", FilesystemIterator::SKIP_DOTS)) as $path => $_) {
            $items[$kind][$path] = md5_file($path);
        }
    }
    foreach (['user' => ['users', '/^([^#:\n]+):(.*)/m'], 'access rule' => ['acl', '/^([^#\s]+[ \t]+\S+)[ \t]+(\d+)/m']] as $kind => [$file, $line]) {
        preg_match_all($line, file_get_contents(DOKU_CONF . "$file.auth.php"), $found);
        $items[$kind] = array_combine($found[1], $found[2]);
    }
    return $items + ['settings' => [md5_file(DOKU_CONF . 'local.php')]];
}

register_shutdown_function(function ($before) {
    foreach (test_items() as $kind => $now) {
        $was = $before[$kind];
        $changes = ['made' => array_diff_key($now, $was), 'deleted' => array_diff_key($was, $now), 'edited' => array_diff_assoc(array_intersect_key($now, $was), $was)];
        foreach (array_keys(array_filter($changes)) as $change) {
            file_put_contents(getenv('DATA') . '/journal', "$kind $change\n", FILE_APPEND);
        }
    }
}, test_items());
